import { describe, expect, test } from 'vitest';
import { WRITERS } from '../../src/formats/formats.ts';
import { MAX_RECORD_BYTES, TOO_LARGE } from '../../src/formats/reader.ts';
import { UserError } from '../../src/support/errors.ts';
import { book, control, idsOf, read, withoutLengths, write } from './support.ts';

const FORMATS = Object.keys(WRITERS);
const MARC_FORMATS = FORMATS.filter((format) => !format.startsWith('json'));
const books = [book('000000001', 'Łódź'), book('000000002'), book('000000003')];

describe.each(FORMATS)('%s', (format) => {
  const text = write(format, books);
  const lines = format === 'iso2709' ? text.replaceAll('\x1d', '\x1d\n') : text;

  test.each([
    ['as written', text],
    ['with a byte order mark', `\ufeff${text}`],
    ['with CRLF', lines.replaceAll('\n', '\r\n')],
    ['with blank lines', `\n${lines.replaceAll('\n', '\n\n')}`],
    ['with an end-of-file mark', `${lines}\x1a`],
  ])('%s', async (_, file) => {
    const result = await read(file);
    expect(result.records.map(withoutLengths)).toEqual(books);
    expect(result).toMatchObject({ format, skipped: [], warnings: [] });
  });

  test('without a last newline', async () => {
    const { records, warnings } = await read(lines.replace(/\n+$/, ''));
    expect(records.map(withoutLengths)).toEqual(books);
    expect(warnings).toEqual(/mrk|aleph/.test(format) ? [expect.stringContaining('may be cut short')] : []);
  });

  test('two files joined, each with a byte order mark', async () => {
    expect((await read(`\ufeff${text}\ufeff${text}`)).records.map(withoutLengths)).toEqual([...books, ...books]);
  });

  test.each(['\ufeff', ''])('UTF-16 is refused by name', async (mark) => {
    const bytes = Buffer.from(mark + text, 'utf16le');
    await expect(read(bytes, { from: format })).rejects.toThrow('in: the text is in UTF-16');
    await expect(read(bytes.swap16())).rejects.toThrow('Save it as UTF-8');
  });

  test('a record over the size limit is refused by name', async () => {
    const result = await read(text.replace('Tide tables', 'x'.repeat(MAX_RECORD_BYTES + 2 ** 20)));
    expect(idsOf(result)).toEqual(['000000001', '000000003']);
    expect(result.skipped).toMatchObject([{ id: '000000002', reason: TOO_LARGE }]);
  });
});

test.each([
  ['', 'in: the file is empty.'],
  ['\r\n', 'in: the file is empty.'],
  ['id,title\n', /format is not recognised\. Pressmark reads .*MARC-XML, ISO 2709, .* begins "id,title\\n"/],
  ['<html><body>Sign in</body></html>', 'the format is not recognised'],
  ['BZh91AY', 'only gzip, tar and zip are opened'],
])('%j is refused', async (file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});

describe('writers', () => {
  test.each(MARC_FORMATS)('%s takes numbers and gaps, and refuses what is not MARC', (format) => {
    const loose = book('1', 'T', [500, null, '', '_', '', 'a', 12, 'b']);
    expect(write(format, [loose])).toBe(write(format, [book('1', 'T', ['500', ' ', ' ', 'a', '12', 'b', ''])]));
    expect(() => write(format, [{ title: 'T' }])).toThrow('it has no MARC fields under "record"');
    expect(() => write(format, [book('1', ['a', 'b'])])).toThrow('field 245 holds more than text');
    expect(() => write(format, [book('1', '\ud800')])).toThrow('field 245 holds half of a Unicode character');
  });

  test.each([
    ['marcxml', book('1', '\x02'), 'field 245 holds the character U+0002'],
    ['iso2709', book('1', 'a\x1fb'), 'field 245 holds a character that the format reserves'],
    ['iso2709', book('1', 'T', ['5000', ' ', ' ']), 'the tag "5000" is not 3 letters or digits'],
    ['iso2709', book('1', 'T', ['500', '10', ' ', 'a', 'x']), 'an indicator of more than one character'],
    ['iso2709', book('1', 'T', ['500', 'é', ' ', 'a', 'x']), 'an indicator that is not ASCII'],
    ['iso2709', { record: [control('001', '1')] }, 'it has no leader'],
    ['iso2709', { record: [control('LDR', 'nam')] }, 'its leader "nam" is not 24 ASCII characters'],
    ['mrk', book('1', 'T', ['500', ' ', ' ', 'ab', 'x']), 'a subfield code that is not one character'],
    ['mrk', book('1', 'T', control('SYS', '12')), 'field SYS would be read back as a data field'],
    ['mij', book('1', 'T', control('LDR', '')), 'it has more than one leader'],
    ['aleph', book('1', 'a\nb'), 'field 245 holds a line break'],
    ['aleph', book('1', 'a$$b'), 'field 245 holds a character that the format reserves'],
    ['aleph', book('ocm1'), 'its _id "ocm1" is not a system number'],
  ])('%s refuses case %#', (format, record, reason) => {
    expect(() => write(format, [record])).toThrow(UserError);
    expect(() => write(format, [record])).toThrow(reason);
  });
});
