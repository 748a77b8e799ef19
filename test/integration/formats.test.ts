import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { UserError } from '../../src/support/errors.ts';
import { control, iso2709, LEADER, read, write } from '../formats/support.ts';
import { pressmark } from '../support/cli.ts';
import { readGraph } from '../support/graphs.ts';
import { shared } from '../support/shared.ts';

const scratch = mkdtempSync(join(tmpdir(), 'formats-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const README = readFileSync(shared('corpus/README.md'), 'utf8').split('\n');
const FILES = ['marcxml', 'marc-other'].flatMap((folder) =>
  readdirSync(shared('corpus', folder)).map((name) => `${folder}/${name}`),
);
const rowOf = (file) => README.find((line) => line.startsWith(`| \`${file.split('/')[1]}\``));
const bytesOf = (file) => readFileSync(shared('corpus', file));
const plainBytesOf = (file) => (file.endsWith('.gz') ? gunzipSync(bytesOf(file)) : bytesOf(file));
const fieldsOf = ({ record }) => record.filter(([tag]) => tag !== 'LDR');
const recordsOf = async (file) => (await read(bytesOf(file))).records;

function saved(bytes) {
  const path = join(scratch, 'input');
  writeFileSync(path, bytes);
  return path;
}

function run(command, options, input = undefined) {
  const { error, stdout } = spawnSync(command, options, { input, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (error) throw new Error(`the integration tests need ${command}: ${error.message}`);
  return stdout;
}

/** The fields of each record as yaz reads them. None of our code takes part. */
function yaz(bytes, ...options) {
  const json = run('yaz-marcdump', [...options, '-o', 'json', saved(bytes)]);
  return (json.match(/^\{$.*?^\}$/gms) ?? []).map((text) =>
    JSON.parse(text)
      .fields.flatMap(Object.entries)
      .map(([tag, field]) =>
        typeof field === 'string'
          ? control(tag, field)
          : [tag, field.ind1 ?? ' ', field.ind2 ?? ' ', ...field.subfields.flatMap(Object.entries).flat()],
      ),
  );
}

/** yaz needs a whole leader, and takes the second indicator for the first when that is empty. */
function mendedForYaz(record) {
  return record
    .replace(/<(\/?)[\w-]+:/g, '<$1')
    .replace(/<leader[^>]*(\/>|>[^<]*<\/leader>)/, '')
    .replace(/^<record[^>]*>/, `<record><leader>${LEADER}</leader>`)
    .replaceAll('ind1=""', 'ind1=" "');
}

/** yaz moves all but the first letter of a subfield code, such as MIT's "aa", into the value. */
function withShortCodes(field) {
  return field.map((part, i) => {
    if (i < 3) return part;
    return i % 2 === 1 ? part.slice(0, 1) : field[i - 1].slice(1) + part;
  });
}

/** Each field that differs, as "record number/tag". */
function differences(ours, theirs) {
  expect(ours.length).toBe(theirs.length);
  return ours.flatMap((fields, i) =>
    fields.length === theirs[i].length
      ? fields
          .filter((field, j) => JSON.stringify(field) !== JSON.stringify(theirs[i][j]))
          .map(([tag]) => `${i + 1}/${tag}`)
      : [`${i + 1}`],
  );
}

test.each(FILES)('%s has the count in the README', async (file) => {
  const { records, skipped } = await read(bytesOf(file));
  expect(skipped).toEqual([]);
  expect(records.length).toBe(Number.parseInt(rowOf(file).split(' | ')[3], 10));
});

describe('field for field as yaz reads it', () => {
  // Each has a code that MARC-8 does not define. yaz drops the whole subfield, and we keep the rest of it.
  const UNDEFINED_CODES = {
    'marc-other/gpo-nist-monographs-marc8.mrc.gz': ['25/245'],
    'marc-other/hebrew-880-marc8.mrc': ['18/880'],
  };

  // Plain collections in which yaz finds the right number of records.
  const WHOLE_FOR_YAZ = FILES.filter(
    (file) => /\.xml(\.gz)?$/.test(file) && / \| \d+ \| .*collection>` root/.test(rowOf(file)),
  );

  test.each(FILES.filter((file) => file.includes('.mrc') && !file.includes('boston')))('%s', async (file) => {
    const theirs = yaz(plainBytesOf(file), ...(file.includes('marc8') ? ['-f', 'marc8', '-t', 'utf8'] : []));
    expect(differences((await recordsOf(file)).map(fieldsOf), theirs)).toEqual(UNDEFINED_CODES[file] ?? []);
  });

  test('the records of boston-alma.mrc that were not encoded twice', async () => {
    const records = bytesOf('marc-other/boston-alma.mrc')
      .toString('latin1')
      .split(/(?<=\x1d)/);
    const sound = records.filter((record) => Number(record.slice(0, 5)) === record.length);
    const bytes = Buffer.from(sound.join(''), 'latin1');
    expect(sound).toHaveLength(84);
    expect(differences((await read(bytes)).records.map(fieldsOf), yaz(bytes))).toEqual([]);
  });

  test.each(FILES.filter((file) => file.startsWith('marcxml')))('%s', async (file) => {
    // yaz opens neither archives nor envelopes, so it is given the records as they were cut.
    const { rawRecords, records } = await read(bytesOf(file));
    const xml = rawRecords.map(({ bytes }) => mendedForYaz(Buffer.from(bytes).toString())).join('');
    const theirs = yaz(`<collection>${xml}</collection>`, '-i', 'marcxml');
    expect(
      differences(
        records.map((record) => fieldsOf(record).map(withShortCodes)),
        theirs,
      ),
    ).toEqual([]);
  });

  test.each(WHOLE_FOR_YAZ)('%s, which yaz also cuts into records', async (file) => {
    const theirs = yaz(plainBytesOf(file), '-i', 'marcxml');
    expect(
      differences(
        (await recordsOf(file)).map((record) => fieldsOf(record).map(withShortCodes)),
        theirs,
      ),
    ).toEqual([]);
  });

  test('MARC-in-JSON, one record at a time', async () => {
    for (const file of FILES.filter((name) => name.includes('json'))) {
      const { rawRecords, records } = await read(bytesOf(file));
      expect(records.map(fieldsOf)).toEqual(rawRecords.flatMap(({ bytes }) => yaz(bytes, '-i', 'json')));
    }
  });

  test('every code of every MARC-8 set', async () => {
    const rows = readFileSync(new URL('../../tables/marc8.tsv', import.meta.url), 'utf8').match(/^[^#\n].*/gm);
    const texts = rows.flatMap((row) => {
      const [set, first, , points] = row.split('\t');
      return points.split(' ').map((_, i) => {
        const code = Buffer.from((Number.parseInt(first, 16) + i).toString(16), 'hex').toString('latin1');
        return `\x1b${set === '1' ? '$' : '('}${set}${code}\x1b(Bx`;
      });
    });
    const bytes = Buffer.concat(texts.map((text) => iso2709(' ', [['500', `  \x1fa${text}`]])));
    const ours = (await read(bytes)).records.map(fieldsOf);
    const unequal = differences(ours, yaz(bytes, '-f', 'marc8', '-t', 'utf8'));
    expect(texts.length).toBeGreaterThan(16_000);
    // yaz lacks six punctuation marks of EACC.
    expect(unequal.map((place) => ours[Number.parseInt(place, 10) - 1][0][4]).join('')).toBe('…x“x—x’x”x™x');
  });
});

test('Aleph sequential is read as Catmandu reads it', async () => {
  const file = 'marc-other/ghent-aleph-sequential.aleph';
  const lines = run('catmandu', 'convert MARC --type ALEPHSEQ to JSON --line_delimited 1'.split(' '), bytesOf(file));
  expect(await recordsOf(file)).toEqual(
    lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
});

test('the MARC-8 and XML copies of the NIST set give the same text', async () => {
  const [marc8, xml] = await Promise.all(
    ['marc-other/gpo-nist-monographs-marc8.mrc.gz', 'marcxml/gpo-nist-monographs.xml.gz'].map(recordsOf),
  );
  // That title has a broken escape sequence, which the XML copy reads in another way.
  expect(differences(marc8.map(fieldsOf), xml.map(fieldsOf))).toEqual(['25/245']);
});

test('the .mrk and ISO 2709 copies of the Princeton set give the same text', async () => {
  const [mrk, mrc] = await Promise.all(
    ['marc-other/arabic-princeton-880.mrk.gz', 'marc-other/arabic-princeton-880-utf8.mrc.gz'].map(recordsOf),
  );
  // MarcEdit wrote a space for the newline that ends each 856.
  const spaced = JSON.parse(JSON.stringify(mrc).replaceAll('\\n"', ' "'));
  expect(differences(mrk.map(fieldsOf), spaced.map(fieldsOf))).toEqual([]);
});

test('Boston’s text is repaired', async () => {
  const text = JSON.stringify(await recordsOf('marc-other/boston-alma.mrc')).normalize();
  for (const words of ["Pétain's national revolution", 'Fracàs de la bel', 'Wang, Chi-chʻien'])
    expect(text).toContain(words);
  expect(text).not.toMatch(/[\x80-\x9f\ufffd]/);
});

describe('what we write', () => {
  const SAMPLE = 'marc-other/cornell-exemplars-utf8.mrc';

  test('ISO 2709 is the same bytes that were read', async () => {
    expect(write('iso2709', await recordsOf(SAMPLE))).toBe(bytesOf(SAMPLE).toString());
  });

  test('yaz reads our MARC-XML', async () => {
    const records = await recordsOf(SAMPLE);
    expect(yaz(write('marcxml', records), '-i', 'marcxml')).toEqual(records.map(fieldsOf));
  });

  test('Catmandu finds each record in our Aleph sequential', async () => {
    const text = write('aleph', await recordsOf('marcxml/loc-prefixed.xml'));
    expect(run('catmandu', 'convert MARC --type ALEPHSEQ to Count'.split(' '), text).trim()).toBe('2');
  });

  test('Aleph sequential is the same bytes that were read, but for blanks', async () => {
    const file = 'marc-other/ghent-aleph-sequential.aleph';
    expect(write('aleph', await recordsOf(file)).replaceAll('^', ' ')).toBe(
      bytesOf(file).toString().replaceAll('^', ' '),
    );
  });

  test.each(['marcxml', 'iso2709', 'mij', 'mrk'])('%s holds nearly all of the corpus, and exactly', async (format) => {
    let [total, refused] = [0, 0];
    for (const file of FILES) {
      const records = await recordsOf(file);
      const writable = records.filter((record) => {
        try {
          return write(format, [record]);
        } catch (error) {
          if (error instanceof UserError) return false;
          throw error;
        }
      });
      total += records.length;
      refused += records.length - writable.length;
      if (writable.length === 0) continue;
      const back = (await read(write(format, writable))).records;
      expect(differences(back.map(fieldsOf), writable.map(fieldsOf)), file).toEqual([]);
    }
    // Most of those refused are MIT's, whose subfield codes have two letters.
    expect(refused / total).toBeLessThan(0.02);
  });
});

test('an archive made by zip, written to a pipe', async () => {
  const file = 'marcxml/british-library.xml';
  const archive = execFileSync('zip', ['-qj', '-', shared('corpus', file)]);
  expect((await read(archive)).records).toEqual(await recordsOf(file));
});

test('bench.fix gives the graph that Catmandu gives, on enough records to start threads', async () => {
  const records = run(process.execPath, [shared('bench/make-records'), '1500']);
  const fix = ['--fix', shared('bench/bench.fix')];
  const theirs = run('catmandu', [...'convert MARC --type XML to RDF --type NTriples'.split(' '), ...fix], records);
  const ours = await pressmark(['convert', '--to', 'ntriples', ...fix], { input: records });
  expect(ours.stderr).toContain('1,500 converted');
  expect(await readGraph(ours.stdout, 'ntriples')).toEqual(await readGraph(theirs, 'ntriples'));
});
