import { expect, test } from 'vitest';
import { compileScripts } from '../../src/fix/compile.ts';

const run = (text, record) => compileScripts([{ text }]).run({ record }).record;
const read = (xml) => run('marc_xml(record, reverse: 1)', xml);

test('marc_xml escapes apostrophes and keeps line breaks, as Catmandu does', () => {
  expect(run('marc_xml(record)', [['500', null, 0, 'a', "it's\n<\x02", 'b', ' ']])).toContain(
    '<marc:datafield tag="500" ind1=" " ind2="0"><marc:subfield code="a">it&apos;s\n&lt;</marc:subfield></marc:datafield>',
  );
});

test('the reverse reads the first record of a wrapper', () => {
  const record = (id) => `<record><controlfield tag="001">${id}</controlfield></record>`;
  expect(read(`<a><b>text</b><c>${record(1)}${record(2)}</c></a>`)).toEqual([['001', ' ', ' ', '_', '1']]);
});

test('the reverse reads an empty indicator, inner markup and a missing tag as Catmandu does', () => {
  const field = '<datafield tag="245" ind1="" ind2="0"><subfield code="a">a <i>b</i> c</subfield></datafield>';
  expect(read(`<record>${field}</record>`)).toEqual([['245', ' ', '0', 'a', 'a b c']]);
  expect(() => read('<record><controlfield>7</controlfield></record>')).toThrow('a <controlfield> has no tag');
});
