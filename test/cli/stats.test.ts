import { existsSync, readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { tableLines } from '../../src/cli/table.ts';
import { valuesAt } from '../../src/commands/stats/counting-step.ts';
import { launchPressmark, outputOf, PRESSMARK, pressmark } from '../support/cli.ts';
import { book, broken, collection, field } from '../support/records.ts';
import { mockServer } from '../support/remote.ts';
import { settings, TestSite, tempDir } from '../support/site.ts';

const stats = (args, input) => outputOf([...PRESSMARK, 'stats', ...args], { input });
const place = (a) => field('260', { a });
const BOOKS = collection([book('1', 'A', place('Gent'), place('Gent')), book('2', 'B', place('=Ede')), book('3', 'B')]);
const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\n');

test('MARC is listed by field and subfield', async () => {
  expect((await stats([], BOOKS)).split('\n')).toEqual([
    'field  records   share  occurrences  most  distinct',
    'LDR          3  100.0%            3     1         1',
    '001          3  100.0%            3     1         3',
    '245          3  100.0%            3     1         2',
    '245$a        3  100.0%            3     1         2',
    '260          2   66.7%            3     2         2',
    '260$a        2   66.7%            3     2         2',
    '',
  ]);
});

test('other records are listed by Fix path, and an empty value fills nothing', async () => {
  const input = lines(
    { title: [{ text: 'A' }, { text: 'B' }], 'a.b': 0, note: '' },
    { title: [{ text: null }], note: '' },
  );
  expect(await stats(['--to', 'csv'], input)).toBe(
    'field,records,share,occurrences,most,distinct\r\na\\.b,1,0.5,1,1,1\r\nnote,0,0,0,0,0\r\ntitle.*.text,1,0.5,2,2,2\r\n',
  );
});

test('values are counted after the Fix, commonest first, and none becomes a formula', async () => {
  const fix = 'marc_map(260a, place.$append) upcase(place.*) select exists(place)';
  expect(await stats(['--fix', fix, '--values', 'place', '--to', 'csv'], BOOKS)).toBe(
    "value,occurrences,records,share\r\nGENT,2,1,0.5\r\n'=EDE,1,1,0.5\r\n",
  );
});

const MARC = [
  ['008', ' ', ' ', '_', 'abcdef'],
  ['260', ' ', '1', 'a', 'Gent', 'a', 'Ede', 'b', 'Smit'],
  ['AVA', ' ', ' ', 'b', 'Main'],
];

test.each([
  ['260a', { record: MARC }, ['Gent', 'Ede']],
  ['260[,1]$b', { record: MARC }, ['Smit']],
  ['260ab', { record: MARC }, ['Gent Ede Smit']],
  ['008/1-2', { record: MARC }, ['bc']],
  ['AVA', { record: MARC }, ['Main']],
  ['AVA', { record: MARC, AVA: 'made by a script' }, ['made by a script']],
  ['021A$a', { record: [['021A', '', 'a', 'Faust', 'h', 'Goethe']] }, ['Faust']],
  ['260a', { '260a': 'a column' }, ['a column']],
  ['ISBNs-all', { 'ISBNs-all': ['1', ''] }, ['1']],
  ['object.name', { 'object.name': 'vase' }, ['vase']],
  ['title', { title: [{ text: 'A' }] }, ['{"text":"A"}']],
])('the path %s finds its values: %#', (path, record, values) => {
  expect(valuesAt(path)(record)).toEqual(values);
});

test.each([
  ['260z', BOOKS, 'The nearest: 260$a.'],
  ['titel', lines({ dc: { title: ['A'] } }), 'The nearest: dc.title.*.'],
])('nothing at %s is an error with advice', async (path, input, advice) => {
  const result = await pressmark(['stats', '--values', path], { input });
  expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(advice) });
});

test('a skipped record is told and not counted', async () => {
  const result = await pressmark(['stats', '--values', '001', '--to', 'json'], {
    input: collection([book('1'), broken('2')]),
  });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('1 record (besides 1 skipped)') });
  expect(JSON.parse(result.stdout)).toEqual([{ value: '1', occurrences: 1, records: 1, share: 1 }]);
});

test('a table shows stray spaces and control characters, and lines up wide text', () => {
  const rows = [
    ['a ', 1000],
    ['\x1b\x9b', 1],
    ['東京', 2],
    ['e\u0301', 3],
  ];
  expect([...tableLines(['v', 'n'], () => rows)]).toEqual([
    'v                   n\n',
    '"a "            1,000\n',
    '"\\u001b\\u009b"      1\n',
    '東京                2\n',
    'e\u0301                   3\n',
  ]);
});

test("a site's source is read where it points, and nothing is left, even after an interruption", async () => {
  const server = await mockServer(() => BOOKS);
  const site = new TestSite(settings('', `url: "${server.url}/export.xml"`));
  const env = { ...process.env, TMPDIR: tempDir() };
  const args = ['stats', '--site', site.directory, '--values', '260a', '--top', '1', '--to', 'json'];
  expect(JSON.parse((await pressmark(args, { env })).stdout)).toMatchObject([{ value: 'Gent', occurrences: 2 }]);

  server.answer = () => new Promise(() => {});
  const waiting = launchPressmark(args, { env });
  await vi.waitFor(() => expect(server.requests).toHaveLength(2), 30_000);
  expect(readdirSync(env.TMPDIR)).toHaveLength(1);
  await waiting.stop('SIGINT');
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect(existsSync(site.data)).toBe(false);
});

test('a PICA+ subfield may be written as it is listed, or as pica_map has it', () => {
  const record = { record: [['021A', '', 'a', 'Atlas', 'd', 'of tides', 'd', 'and winds']] };
  const found = ['021A$d', '021Ad', '021Aad', '021A', '021Ax'].map((path) => valuesAt(path)(record));
  const [each, whole] = [['of tides', 'and winds'], ['Atlas of tides and winds']];
  expect(found).toEqual([each, each, whole, whole, []]);
});
