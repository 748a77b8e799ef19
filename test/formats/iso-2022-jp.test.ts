import { expect, test } from 'vitest';
import { iso2709, LEADER, read } from './support.ts';

const SEA = '\x1b$B3$\x1b(B';
const TABLE = `id,title\n1,Tides\n2,${SEA}\n`;
const MARCXML = `<record><datafield tag="245" ind1="0" ind2="0"><subfield code="a">${SEA}</subfield></datafield></record>`;
const binary = (coding) => iso2709(coding, [['245', `00\x1fa${SEA}`]]);

test.each([
  ['MarcEdit', `=LDR  ${LEADER}\n=245  00$a${SEA}\n`],
  ['Aleph', `000000001 LDR   L ${LEADER}\n000000001 24500 L $$a${SEA}\n`],
  ['PICA+', `003@ $01\n021A $a${SEA}\n`],
  ['MARC-XML', MARCXML],
  ['JSON', `{"title":"${SEA}"}\n`],
  ['ISO 2709 that says UTF-8', binary('a')],
  ['ISO 2709 that says MARC-8', binary(' ')],
])('a record of %s in ISO-2022-JP is skipped, and not garbled', async (_, file) => {
  const { records, skipped } = await read(file);
  expect(records).toEqual([]);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('ISO-2022-JP') }]);
});

test.each([
  ['A table', TABLE, 'at line 3, its text is in ISO-2022-JP'],
  ['RDF', `<urn:a> <urn:title> "${SEA}" .\n`, 'ISO-2022-JP'],
])('%s in ISO-2022-JP is refused', async (_, file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});

test('it is read when the settings or the file name it', async () => {
  expect((await read(TABLE, { from: { encoding: 'iso-2022-jp' } })).records[1].title).toBe('海');
  const { records } = await read(`<?xml version="1.0" encoding="ISO-2022-JP"?>${MARCXML}`);
  expect(records[0].record).toContainEqual(['245', '0', '0', 'a', '海']);
});
