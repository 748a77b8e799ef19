import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { WRITERS } from '../../src/formats/formats.ts';
import { launchPressmark, PRESSMARK, pressmark } from '../support/cli.ts';
import { readGraph } from '../support/graphs.ts';
import { book, broken, collection, deletion, field, holdings } from '../support/records.ts';
import { tempDir } from '../support/site.ts';

const BOOKS = collection([book('000000001', 'Café & thé'), book('000000002', 'Atlas')]);
const PLUGIN = `
  import { isMainThread } from 'node:worker_threads';
  const declare = (kind, name, prepare) => ({ kind, name, summary: 'For a test.', example: { fix: name + '()', input: {} }, prepare });
  export default [
    declare('function', 'shout', () => (record) => { record.title = record.title.toUpperCase(); }),
    declare('function', 'chatter', () => (record) => console.log('seen', record._id)),
    declare('function', 'note_thread', () => (record) => { record.inWorker = !isMainThread; }),
    declare('function', 'later', () => async () => {}),
    declare('function', 'promises', () => () => Promise.reject(new Error('too late'))),
    declare('condition', 'is_later', () => async () => false),
  ];`;
const FILES = { 'books.xml': BOOKS, 'own.mjs': PLUGIN, 'shelves.csv': '_id,room\nA,Attic\nB,Basement\n' };

/** A folder that holds the usual files and these, and a way to run a command in it. */
function folderWith(files = {}) {
  const cwd = tempDir();
  for (const [name, text] of Object.entries({ ...FILES, ...files })) writeFileSync(join(cwd, name), text);
  const run = (words, ...rest) => pressmark([...words.split(' '), ...rest], { cwd });
  return { cwd, run };
}

const recordsIn = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('formats', () => {
  test.each(Object.keys(WRITERS))('%s is written, and recognised in a pipe', async (format) => {
    const written = await pressmark(['convert', '--to', format], { input: BOOKS });
    const read = await pressmark(['convert', '--to', 'jsonl', '--fix', 'marc_map(245a, t) retain(_id, t)'], {
      input: written.stdout,
    });
    expect(recordsIn(read.stdout)).toEqual([
      { _id: '000000001', t: 'Café & thé' },
      { _id: '000000002', t: 'Atlas' },
    ]);
  });

  test('Turtle is the default, and holds the graph of the other syntaxes', async () => {
    const { run } = folderWith();
    const graph = await readGraph((await run('convert books.xml')).stdout, 'turtle');
    expect(String(graph)).toContain('b1000000002","http://purl.org/dc/elements/1.1/title",["Atlas"');
    for (const syntax of ['ntriples', 'jsonld']) {
      expect(await readGraph((await run('convert books.xml --to', syntax)).stdout, syntax)).toEqual(graph);
    }
  });

  test('private fields stay in MARC unless the public view is asked for, and never reach RDF', async () => {
    const { run } = folderWith({ 'gift.xml': collection([book('1', 'Atlas', field('541', { a: 'Mrs Donor' }))]) });
    expect((await run('convert gift.xml --to mrk')).stdout).toContain('Mrs Donor');
    for (const options of ['--to mrk --fix marc-public.fix', '--to turtle']) {
      const { stdout } = await run(`convert gift.xml ${options}`);
      expect([stdout.includes('Atlas'), stdout.includes('Mrs Donor')]).toEqual([true, false]);
    }
  });

  test('-o gzips by the name, and a failure leaves the file as it was', async () => {
    const { cwd, run } = folderWith({ 'cut.xml': BOOKS.slice(0, -40) });
    expect(await run('convert books.xml --to mrk -o out.gz')).toMatchObject({ status: 0, stdout: '' });
    expect((await run('convert cut.xml --to mrk -o out.gz')).status).toBe(1);
    expect(gunzipSync(readFileSync(join(cwd, 'out.gz'))).toString()).toContain('=245  \\\\$aAtlas');
  });

  test('--from chooses among the kinds of JSON', async () => {
    const input = '{"leader":"x","fields":[{"001":"7"}]}';
    expect((await pressmark(['convert', '--from', 'jsonl', '--to', 'jsonl'], { input })).stdout).toBe(`${input}\n`);
  });

  test("so does the format of a site's source", async () => {
    const text = '{"_id":"7","leader":"x","fields":[{"001":"7"}]}\n';
    const { run } = folderWith({ 'a.json': text, 'pressmark.yaml': 'sources: { a: { format: json } }' });
    expect((await run('convert a.json --site . --fix nothing() --to jsonl')).stdout).toBe(text);
  });

  test('a MARC-in-JSON subfield with two keys is kept, with a warning', async () => {
    const input = '{"fields":[{"245":{"subfields":[{"a":"Atlas","note":"x"}]}}]}';
    const { stdout, stderr } = await pressmark(['convert', '--to', 'jsonl'], { input });
    expect(JSON.parse(stdout).record).toEqual([['245', ' ', ' ', 'a', 'Atlas', 'note', 'x']]);
    expect(stderr).toContain('A subfield has several keys');
  });
});

describe('the summary', () => {
  test('accounts for every record, and a skipped one gives status 2', async () => {
    const input = collection([book('1'), holdings('2'), deletion('3'), broken('4')]);
    const { status, stderr } = await pressmark(['convert'], { input });
    expect(status).toBe(2);
    expect(stderr).toContain('Skipped standard input, record 4 at line 5 (id 4): ');
    expect(stderr).toContain('Read 4 records: 1 converted, 1 holdings, 1 deleted, 1 skipped.\n');
  });

  test('names the record and the statement that failed', async () => {
    const { run } = folderWith({ 'a.fix': 'reject all_equal(_id, 000000001)\nfrom_json(_id)\n' });
    expect((await run('convert books.xml --to jsonl --fix a.fix')).stderr).toMatch(
      /\(id 000000002\): .*a\.fix, line 2, column 1: .*not JSON.*\n {2}from_json\(_id\)\n {2}\^\n.*1 rejected, 1 skipped/,
    );
  });

  test('counts the doubtful guesses of aREF', async () => {
    const input = '{"_id":"http://example.org/1","dc_title":["dc_motors","Art@Home","re: your letter"]}\n{"_id":"7"}\n';
    const { stderr } = await pressmark(['convert', '--fix', 'nothing()'], { input });
    for (const text of ['dc_motors', 'Art@Home', 're: your letter', '\n  "7" in']) expect(stderr).toContain(text);
  });

  test('points out spaces in a lookup table', async () => {
    const { run } = folderWith({ 't.csv': '000000001, first\n' });
    const { stdout, stderr } = await run('convert books.xml --to jsonl --fix', 'lookup(_id, t.csv)');
    expect(recordsIn(stdout)[0]._id).toBe(' first');
    expect(stderr).toContain('["000000001"," first"] in t.csv');
  });
});

describe('scripts', () => {
  const SCRIPTS = {
    'macros.fix': 'do put_macro(take) marc_map($[from], $[to]) end',
    'main.fix': `call_macro(take, from: 245a, to: title) shout()
      add_field(place, $[shelf]) lookup_in_store(place, shelves)
      log(done, level: info) uuid(key) remove_field(record)`,
  };
  const OPTIONS = '--fix macros.fix --var shelf=B --store shelves=shelves.csv --plugin own.mjs --to jsonl';

  test('take macros, variables, stores and plugins, and log to standard error', async () => {
    const { stdout, stderr } = await folderWith(SCRIPTS).run(`convert books.xml ${OPTIONS} --fix main.fix`);
    expect(recordsIn(stdout)[0]).toEqual({
      _id: '000000001',
      title: 'CAFÉ & THÉ',
      place: { _id: 'B', room: 'Basement' },
      key: expect.stringMatching(/^[0-9a-f-]{36}$/),
    });
    expect(stderr).toMatch(/^INFO 000000001: done\nINFO 000000002: done\nRead 2 records/);
  });

  test('take the same from a site, where --var overrules, and a changed store is published', async () => {
    const { cwd, run } = folderWith({
      ...SCRIPTS,
      'rdf.fix': 'move_field(place.room, dct_spatial) retain(dct_spatial)',
      'more.xml': collection([book('3')]),
      'pressmark.yaml': `sources:
        catalogue:
          fix: [macros.fix, main.fix, rdf.fix]
          vars: { shelf: A }
          stores: { shelves: shelves.csv }
          plugins: own.mjs`,
    });
    const convert = ['convert', join(cwd, 'books.xml'), '--site', cwd, '--to', 'ntriples'];
    expect((await pressmark(convert)).stdout).toContain('/terms/spatial> "Attic"');
    expect((await pressmark([...convert, '--var', 'shelf=B'])).stdout).toContain('/terms/spatial> "Basement"');

    await run('publish books.xml');
    writeFileSync(join(cwd, 'shelves.csv'), '_id,room\nA,Annexe\n');
    expect((await run('publish more.xml')).stderr).toContain('1 new, 2 changed');
  });

  test('run alike in every thread and in order, even when read from a pipe', async () => {
    const command = ['bash', '-c', 'exec "$0" "$@" --fix <(cat main.fix; echo " note_thread()")', ...PRESSMARK];
    const options = { cwd: folderWith(SCRIPTS).cwd, command, input: null };
    const { child, output, done } = launchPressmark(`convert ${OPTIONS}`.split(' '), options);
    const send = (text) => promisify(child.stdin.write).call(child.stdin, text);
    const note = field('500', { a: 'x'.repeat(20_000) });
    const ids = [];
    // Threads start after 4 MB and take a while, so records are sent until one has come back from a thread.
    const awaited = availableParallelism() > 1 ? /"inWorker":true|"record"/ : /"_id"/;
    await send('<collection>');
    while (!awaited.test(output.stdout)) {
      ids.push(String(ids.length));
      await send(book(ids.at(-1), `no. ${ids.at(-1)}`, note));
    }
    child.stdin.end('</collection>');
    const { stdout, stderr } = await done;
    const records = recordsIn(stdout);
    expect(records.map(({ title, place }) => `${title} ${place?.room}`).join()).toBe(
      ids.map((id) => `NO. ${id} Basement`).join(),
    );
    expect(stderr.match(/(?<=^INFO )\d+/gm).join()).toBe(ids.join());
    expect(new Set(records.map(({ key }) => key)).size).toBe(ids.length);
  });
});

describe('plugins', () => {
  const CONVERT = 'convert books.xml --plugin own.mjs --to jsonl --fix';

  test('console.log stays out of the records', async () => {
    const { stdout, stderr } = await folderWith().run(CONVERT, 'chatter() retain(_id)');
    expect(stdout).toBe('{"_id":"000000001"}\n{"_id":"000000002"}\n');
    expect(stderr).toContain('seen 000000001\n');
  });

  test.each([
    ['later()', 1],
    ['select is_later()', 1],
    ['promises()', 2],
  ])('%s is refused as asynchronous', async (fix, status) => {
    expect(await folderWith().run(CONVERT, fix)).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining('is asynchronous'),
    });
  });

  test('fixes lists and explains them beside the built-ins', async () => {
    const { run } = folderWith();
    expect((await run('fixes --plugin own.mjs')).stdout).toMatch(
      / {2}marc_map .*From plugins\n {2}shout +For a test\./s,
    );
    expect((await run('fixes shout --plugin own.mjs')).stdout).toBe(
      'shout()\n\nFor a test.\n\nExample:\n  # before: {}\n  shout()\n',
    );
    expect((await run('fixes cp')).stdout).toMatch(/^copy_field\(from, to\)/);
  });
});

test.each([
  ['convert books.xml --to MARC', 'Did you mean "iso2709"?'],
  ['convert books.xml --from marcxchange', 'Did you mean "marcxml"?'],
  ['convert books.xml --from xml', 'this is MARC-XML. Give "marcxml"'],
  ['convert books.xml --from iso2709', 'books.xml: this is MARC-XML, not ISO 2709.'],
  ['convert books.xml --from jsonl', 'books.xml: this is MARC-XML, not JSON Lines.'],
  ['convert notes.pdf', 'the format is not recognised'],
  ['convert books.xml --fix gone.fix', 'there is no file "gone.fix"'],
  ['convert books.xml --fix upcaes(a)', 'Did you mean "upcase"?'],
  ['convert books.xml --fix add_field(a,$[b])', 'The variable "b" has no value'],
  ['convert books.xml --var b', 'Write it as NAME=VALUE'],
  ['convert books.xml --fix lookup_in_store(a,b)', 'Give it with --store b=FILE'],
  ['convert books.xml --store b=gone.csv', 'The store gone.csv cannot be read: there is no such file'],
  ['convert books.xml --store b=.', 'it must be a file'],
  ['convert books.xml --plugin .', 'The plugin . is not a file'],
  ['fixes marc_mpa', 'Did you mean "marc_map"?'],
])('%s fails in plain words', async (words, message) => {
  const result = await folderWith({ 'notes.pdf': '%PDF-1.7\0' }).run(words);
  expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test('a file that is large enough to start threads at once is converted in order, and a bad script still ends the run', async () => {
  const ids = Array.from({ length: 250 }, (_, index) => `b${index}`);
  const note = field('500', { a: 'x'.repeat(20_000) });
  const { run } = folderWith({ 'large.xml': collection(ids.map((id) => book(id, 'Atlas', note))) });
  expect((await run('convert large.xml --to csv --fields _id')).stdout).toBe(`${['_id', ...ids].join('\r\n')}\r\n`);
  expect((await run('convert large.xml --fix no_such_function()')).stderr).toContain('no_such_function');
});
