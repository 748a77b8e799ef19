import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvReader } from '../../src/formats/csv/reader.ts';
import { RowCutter } from '../../src/support/csv-reader.ts';
import { csvOf } from '../../src/support/csv-writer.ts';
import { book, read, write } from './support.ts';

const HEADER = 'id,title,year';
const ROWS = ['007,"Atlas, major",1662', '008,Café,', '009,"The ""Nile""\nin flood",1850'];
const CLEAN = `${[HEADER, ...ROWS].join('\n')}\n`;
const RECORDS = [
  { id: '007', title: 'Atlas, major', year: '1662' },
  { id: '008', title: 'Café' },
  { id: '009', title: 'The "Nile"\nin flood', year: '1850' },
];
const separated = (sign) => CLEAN.replace(/,(?! )/g, sign);

test.each(
  Object.entries({
    clean: CLEAN,
    semicolons: separated(';'),
    tabs: separated('\t'),
    'spaces after commas': separated(', '),
    'a sep= line': `sep=|\r\n${separated('|')}`,
    'a byte order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    CR: CLEAN.replaceAll('\n', '\r'),
    'no last line end': CLEAN.trim(),
    'separate accents': CLEAN.normalize('NFD'),
    'empty rows': `\n${HEADER}\n\n${ROWS.join('\n,,\n')}\n , ,\n`,
    'empty columns': `${[HEADER, ...ROWS].join(',,\n')},,\n`,
    'a separator after each row': `${HEADER}\n${ROWS.join(',\n')},\n`,
    'spaces around headings': CLEAN.replace(HEADER, ' id ,title\u00a0," year"'),
    'joined files': `${HEADER}\n${ROWS[0]}\n\ufeff${HEADER}\n${ROWS[1]}\n${ROWS[2]}`,
  }),
)('%s', async (_, file) => {
  expect(await read(file)).toMatchObject({ records: RECORDS, skipped: [], warnings: [] });
});

test.each([
  `Maps of the world\n${CLEAN}`,
  `Maps,,\n,,\n${CLEAN}`,
  `Maps, old and new\n\n${separated(';')}`,
  `Exported,2024-01-01\nBy,the registrar\n\n${CLEAN}`,
  CLEAN.replace('\n', '\n,-,(AD)\n'),
  `${CLEAN}Total,,3512\n`,
  `${CLEAN}\nFrom the old register,,\n`,
  `${CLEAN}Checked in May\n`,
])('what stands around the table is left out, with a warning: %j', async (file) => {
  const { records, skipped, warnings } = await read(file);
  expect({ records, skipped }).toEqual({ records: RECORDS, skipped: [] });
  expect(warnings[0]).toMatch(/was left out/);
});

test('a row that looks like a note is a record when the table goes on', async () => {
  const { records } = await read('title,year\nAtlas,1662\n\nNew atlas,\nTotal,1999\nGlobe,1700\n');
  expect(records.map(({ title }) => title)).toEqual(['Atlas', 'New atlas', 'Total', 'Globe']);
});

test('the lines that are left out are named, and a last row with only a shelfmark is a record', async () => {
  const { records, rawRecords } = await read(`Maps\nMay 2024\n\n${CLEAN}\nMS 12,,\nTotal,,3512\n`);
  expect(records).toEqual([...RECORDS, { id: 'MS 12' }]);
  const examples = [];
  for (const raw of rawRecords) csvReader.parse(raw, (_, example) => examples.push(example));
  expect(examples).toEqual(['lines 1 to 2: Maps / May 2024', 'line 11: Total, 3512']);
});

test('every column gets a name of its own', async () => {
  const { records } = await read(',term,term,term_2,__proto__\n1,a,b,c,d\n');
  expect(JSON.stringify(records)).toBe('[{"column_1":"1","term":"a","term_3":"b","term_2":"c","__proto__":"d"}]');
});

test.each([
  ['010,Smith, John,1900', /4 cells, and the row of headings has 3/],
  ['010,Smith, John,', /4 cells/],
  ['010,1900', /2 cells/],
  ['010,"Open,1900', /quotation mark that is not closed/],
  ['9.9E+17,Globe,1900', /rounded the number in column "id" to 9.9E\+17/],
  ['"9,90038E+17",Globe,1900', /rounded/],
])('the row %s is skipped with its line, and the rest are read', async (row, reason) => {
  const skipped = (at) => [{ at, id: undefined, reason: expect.stringMatching(reason) }];
  expect(await read([HEADER, row, ...ROWS].join('\r\n'))).toMatchObject({ records: RECORDS, skipped: skipped(2) });
  expect(await read(CLEAN + row)).toMatchObject({ records: RECORDS, skipped: skipped(6) });
});

test('short rows are read only from a program that leaves off empty cells', async () => {
  const ragged = await read('id,title,year,note\n1,Atlas\n2,Globe,1700,torn\n3,Chart,1800\n');
  expect(ragged.records.at(-1)).toEqual({ id: '3', title: 'Chart', year: '1800' });
  const broken = await read('id,title,year\n1,Atlas\nmajor,1662\n2,Globe,1700\n', { from: 'csv' });
  expect(broken.skipped.map(({ at }) => at)).toEqual([2, 3]);
});

test('quotation marks and apostrophes that are text stay', async () => {
  const titles = ['"Heroes" and more', '12" single', "'t Zand", "'-isms' in art"];
  const { records } = await read(`id\ttitle\n${titles.map((title) => `1\t${title}\n`).join('')}`);
  expect(records.map(({ title }) => title)).toEqual(titles);
  const guarded = csvOf([Object.keys(RECORDS[0]), ['1', '=SUM(A1)', '-750 BC']]);
  expect((await read(guarded)).records).toEqual([{ id: '1', title: '=SUM(A1)', year: '-750 BC' }]);
});

test('another encoding must be named', async () => {
  const windows = Buffer.from('id,pri\xe8re\n1,a\n2,\x80 5\n', 'latin1');
  await expect(read(windows)).rejects.toThrow(/at line 1, .* not valid UTF-8.*--encoding/);
  expect((await read(windows, { from: { encoding: 'windows-1252' } })).records[1]).toEqual({ id: '2', prière: '€ 5' });
  const unicode = Buffer.from(`\ufeff${separated('\t')}`, 'utf16le');
  await expect(read(unicode)).rejects.toThrow('give the encoding as utf-16');
  expect((await read(unicode, { from: { encoding: 'utf-16' } })).records).toEqual(RECORDS);
  await expect(read(CLEAN, { from: { encoding: 'ansi' } })).rejects.toThrow('"ansi" is not known');
});

test('a separator can be named, and a wrong one is noticed', async () => {
  expect((await read(separated('|'), { from: { separator: '|' } })).records).toEqual(RECORDS);
  await expect(read(CLEAN, { from: { separator: 'tab' } })).rejects.toThrow('separator seems to be ","');
  await expect(read('1,Atlas\n2,Globe\n', { from: 'csv' })).rejects.toThrow('Add a row that names the columns');
});

const FAILED_EXPORTS = [
  'Sorry, the export failed.\n',
  'Service unavailable\n',
  '<html><body>Sorry, no\nluck, today</body></html>\n',
  `junk, junk\n${write('mrk', [book('1', 'Tides, tables')])}`,
];

test.each([
  ...FAILED_EXPORTS,
  'Sorry, the export failed.\nPlease, try again later.\n',
  'Dear colleague,\n\nHere are the records, as promised.\nRegards,\nthe vendor\n',
  write('iso2709', [book('1', 'Tides, tables\nand, more')]).slice(3),
])('%j is not taken for a table', async (file) => {
  await expect(read(file)).rejects.toThrow('not recognised');
});

test.each(FAILED_EXPORTS)('%j is no table even if it is said to be', async (file) => {
  await expect(read(file, { from: 'csv' })).rejects.toThrow(/not a table|holds no table/);
});

test('a long file is read whole, in chunks of any size', async () => {
  const file = `${HEADER}\r\n${`${ROWS.join('\r\n')}\r\n`.repeat(1500)}1,2\r\n`;
  const { records, skipped } = await read(file, { sizes: [7, 1, 30] });
  expect(records).toEqual(Array(1500).fill(RECORDS).flat());
  expect(skipped).toMatchObject([{ at: 6002 }]);
});

test('well-formed rows are cut as csv-parse cuts them', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a é,;"\n\r\t') });
  const table = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }));
  const check = (rows, delimiter, record_delimiter, size) => {
    const text = stringify(rows, { delimiter, record_delimiter, quoted_match: /[\r\n]/ });
    const cutter = new RowCutter(delimiter);
    const chunks = text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
    const ours = [...chunks.flatMap((chunk) => cutter.cut(chunk, false)), ...cutter.cut('', true)];
    const theirs = parse(text, { delimiter, record_delimiter, relax_column_count: true });
    expect(ours.map(({ cells }) => cells)).toEqual(
      theirs.map((row) => row.map((text) => text.replace(/\r\n?/g, '\n').trim())),
    );
  };
  const [signs, ends] = [fc.constantFrom(...',;\t'), fc.constantFrom('\n', '\r', '\r\n')];
  fc.assert(fc.property(table, signs, ends, fc.integer({ min: 1, max: 40 }), check), { seed: 7, numRuns: 500 });
});

test('tables are written as csv-stringify writes them', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1.-=+@\uff1d\uff0d\uff0b\uff20"\',;\t\r\n '), maxLength: 4 });
  const rows = fc.array(fc.array(fc.oneof(text, text, fc.integer(), fc.boolean(), fc.constantFrom(null, undefined))));
  const string = (value) => (/^-\d+(\.\d+)?$/.test(value) ? { value, escape_formulas: false } : value);
  const options = { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/, escape_formulas: true };
  fc.assert(
    fc.property(rows, fc.constantFrom(',', '\t'), fc.boolean(), (table, separator, quotesEmpty) => {
      const layout = { delimiter: separator, quoted_empty: quotesEmpty, cast: { string, boolean: String } };
      expect(csvOf(table, { separator, quotesEmpty })).toBe(stringify(table, { ...options, ...layout }));
    }),
  );
});
