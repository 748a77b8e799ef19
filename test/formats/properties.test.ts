import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { READERS, WRITERS } from '../../src/formats/formats.ts';
import { parseFields } from '../../src/formats/marcxml/parse.ts';
import { quickParseFields } from '../../src/formats/marcxml/quick-parse.ts';
import { textOf } from '../../src/formats/reader.ts';
import { UserError } from '../../src/support/errors.ts';
import { book, control, LEADER, read, withoutLengths, write } from './support.ts';

const PLAIN = [...'abc 019.<>&"\'{}[]\\/=é中𝄞ß\u0301', '$5', '{acute}', '&#x0041;', '</record>', ']]>', '<!--'];
const AWKWARD = [...'$^_\n\r\t\0\x1a\x1b\x1d\x1e\x1f\ufeff\uffff\u2028', '$$', 'Ã©', '{dollar}'];
const textFrom = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });

function recordFrom(text, character, tag) {
  const subfields = fc.array(fc.tuple(character, text), { maxLength: 4 }).map((pairs) => pairs.flat());
  const indicator = fc.oneof(fc.constant(' '), character);
  const data = fc.tuple(tag, indicator, indicator, subfields).map((parts) => parts.flat());
  const fixed = fc.tuple(fc.constantFrom('005', '008', 'FMT'), text).map(([name, value]) => control(name, value));
  return fc
    .tuple(
      fc.integer({ min: 1e8, max: 1e9 - 1 }).map(String),
      fc.uniqueArray(fixed, { selector: ([name]) => name }),
      fc.array(data, { maxLength: 5 }),
    )
    .map(([_id, controls, fields]) => ({
      _id,
      record: [control('LDR', LEADER), control('001', _id), ...controls, ...fields],
    }));
}

const ordinary = recordFrom(textFrom(PLAIN), fc.constantFrom(...'abz019'), fc.constantFrom('010', '245', '880', 'CAT'))
  // The .mrk and Aleph formats cannot tell these from control fields.
  .filter(({ record }) => record.every((field) => field[3] !== '_' || !field[4].startsWith('$')));
const awkward = recordFrom(
  textFrom([...PLAIN, ...AWKWARD]),
  fc.oneof(
    { weight: 20, arbitrary: fc.constant('a') },
    { weight: 1, arbitrary: fc.constantFrom(...PLAIN, ...AWKWARD) },
  ),
  fc.constantFrom('245', '500', '003', 'CAT', '000', 'FMT'),
);
const catalogue = fc.array(ordinary, { minLength: 1, maxLength: 4 });

const MARKUP = [
  '<record>',
  '</record>',
  '<',
  '&',
  '"',
  "'",
  ' ',
  '/',
  '\n',
  '\r',
  '{',
  '}',
  '\\',
  '$',
  '\x1d',
  '\x1e',
  '\x1f',
  '\x1b',
  '\xff',
  '\xef\xbf\xbf',
  '&#65;',
  ']]>',
  ' ind1="1"',
  ' x="1"',
  '0',
];
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', ...MARKUP)), { minLength: 1, maxLength: 3 });

function damage(text, changes) {
  let bytes = Buffer.from(text).toString('latin1');
  for (const [position, removed, added] of changes) {
    const at = position % (bytes.length + 1);
    bytes = bytes.slice(0, at) + added + bytes.slice(at + removed);
  }
  return Buffer.from(bytes, 'latin1');
}

/** What a splitter makes of the bytes when they come in chunks of these sizes. */
function split(format, bytes, sizes) {
  const splitter = READERS[format].splitter(bytes);
  const rawRecords = [];
  try {
    for (let at = 0, i = 0; at < bytes.length; at += sizes[i++ % sizes.length]) {
      rawRecords.push(...splitter.push(bytes.subarray(at, at + sizes[i % sizes.length])));
    }
    return [...rawRecords, ...splitter.end()].map((raw) => ({ ...raw, bytes: raw.bytes.toString('latin1') }));
  } catch (error) {
    if (error instanceof UserError) return 'refused';
    throw error;
  }
}

describe.each(Object.keys(WRITERS))('%s', (format) => {
  test('round-trips', async () => {
    await fc.assert(
      fc.asyncProperty(catalogue, async (records) => {
        expect((await read(write(format, records))).records.map(withoutLengths)).toEqual(records);
      }),
    );
  });

  test('an awkward record is written exactly or refused', async () => {
    await fc.assert(
      fc.asyncProperty(awkward, async (record) => {
        // Aleph's ^ is a blank, wherever it was written.
        fc.pre(format !== 'aleph' || !record.record.some((field) => field[3] === '_' && field[4].includes('^')));
        fc.pre(!record.record.some((field) => field[3] === '_' && field.length > 5));
        let text = '';
        try {
          text = write(format, [record]);
        } catch (error) {
          expect(error).toBeInstanceOf(UserError);
          return;
        }
        expect((await read(text, { from: format })).records.map(withoutLengths)).toEqual([record]);
      }),
    );
  });

  test('any chunking gives the same raw records, from sound and damaged files', () => {
    const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 4000, max: 20_000 })), {
      minLength: 1,
    });
    fc.assert(
      fc.property(catalogue, fc.option(edits, { freq: 2 }), sizes, (records, changes, chunks) => {
        const bytes = damage(write(format, Array(20).fill(records).flat()), changes ?? []);
        expect(split(format, bytes, chunks)).toEqual(split(format, bytes, [bytes.length]));
      }),
      { numRuns: 40 },
    );
  });

  test('damage gives records or a UserError', async () => {
    await fc.assert(
      fc.asyncProperty(catalogue, edits, async (records, changes) => {
        const outcome = await read(damage(write(format, records), changes), { from: format }).catch((error) => error);
        if (outcome instanceof Error) expect(outcome).toBeInstanceOf(UserError);
        else expect(outcome.rawRecords.length).toBeGreaterThan(0);
      }),
    );
  });
});

test.each(['marcxml', 'json'])('%s that is cut anywhere is refused', async (format) => {
  const text = write(format, [book('1'), book('2')]).trimEnd();
  for (let end = 0; end < text.length; end++) {
    await expect(read(text.slice(0, end), { from: format }), text.slice(0, end)).rejects.toThrow(UserError);
  }
});

test('MARC-XML keeps count of lines through a long file', async () => {
  const { rawRecords } = await read(write('marcxml', Array(3000).fill(book('1'))), { sizes: [300_000] });
  expect(rawRecords.map((raw) => raw.line)).toEqual(Array.from({ length: 3000 }, (_, i) => 3 + 7 * i));
});

describe('the quick XML parser', () => {
  const spelling = fc.constantFrom(
    (xml) => xml,
    (xml) => xml.replace(/\n */g, ''),
    (xml) => xml.replaceAll('\n', '\r\n'),
    (xml) => xml.replaceAll('"', "'"),
    (xml) => xml.replace(/<(\/?)/g, '<$1marc:').replace('>', ' xmlns:marc="http://www.loc.gov/MARC21/slim">'),
    (xml) => xml.replace(/( tag="...")( ind1="." ind2=".")/g, '$2$1'),
  );
  const xml = fc.tuple(ordinary, spelling).map(([record, spell]) => spell(WRITERS.marcxml.write(record).trim()));

  test('reads ordinary records itself, as saxes does', () => {
    fc.assert(
      fc.property(xml, (text) => {
        expect(quickParseFields(Buffer.from(text))).toEqual(parseFields(text, 1, expect.unreachable));
      }),
    );
  });

  test('does not finish a record that is cut short with the bytes of the one before', () => {
    const whole = Buffer.from(WRITERS.marcxml.write(book('1')).trim());
    for (let end = 0; end < whole.length; end++) {
      expect(quickParseFields(whole)).toBeDefined();
      expect(quickParseFields(whole.subarray(0, end))).toBeUndefined();
    }
  });

  test('leaves a huge record to the full parser', async () => {
    const title = 'x'.repeat(5_000_000);
    const { records } = await read(write('marcxml', [{ record: [['245', '0', '0', 'a', title]] }]));
    expect(records[0].record.at(-1)[4] === title).toBe(true);
  });

  test('declines a damaged record, or reads it as saxes does', () => {
    fc.assert(
      fc.property(xml, edits, (text, changes) => {
        const bytes = damage(text, changes);
        const quick = quickParseFields(bytes);
        if (quick) expect(quick).toEqual(parseFields(textOf({ bytes }), 1, expect.unreachable));
      }),
      { numRuns: 3000 },
    );
  });
});
