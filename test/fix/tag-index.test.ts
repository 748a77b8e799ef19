import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from './support.ts';

const marc = (...tags) => ({ record: tags.map((tag, i) => [tag, ' ', ' ', 'a', `${i}`]) });
const retag = {
  kind: 'function',
  name: 'retag',
  prepare: () => (data) => {
    data.record[1][0] = '650';
  },
};

test.each([
  ['set_field(record.1.0, 650)', ['1']],
  ["replace_all(record.*.0, '245', '650')", ['1']],
  ['add_field(tag, 650) copy_field(tag, record.1.0)', ['1']],
  ['move_field(record, kept) set_field(kept.1.0, 650) move_field(kept, record)', ['1']],
  ['do list(path: record) set_field(0, 650) end', ['0', '1', '2', '3', '4']],
  ['do list(path: record, var: field) marc_has(650) or set_field(field.0, 650) end', ['0']],
  ["do visitor() replace_all(scalar, '^245$', 650) end", ['1']],
  ['do marc_each(only: 245) set_field(record.0.0, 650) end', ['1']],
  ["add_field(todo, 'set_field(record.1.0, 650)') eval(todo)", ['1']],
  ['marc_remove(100) marc_add(650, a: new)', ['new']],
  ['marc_add(650, a: new)', ['new']],
  ['retag()', ['1']],
])('a field is found by its new tag after %s', (script, found) => {
  const input = marc('100', '245', '260', '300', '500');
  const result = run(`marc_map(650a, before) ${script} marc_map(650a, found.$append)`, input, { plugins: [retag] });
  expect(result.found).toEqual(found);
});

test.each(['set_field(record.1.0, 650)', 'retag()'])('a field is withheld by its new tag after %s', (script) => {
  const input = marc('100', '245', '260', '300', '500');
  const { record } = run(`marc_withhold(650) ${script} marc_withhold(650)`, input, { plugins: [retag] });
  expect(record.map(([tag]) => tag)).toEqual(['100', '260', '300', '500']);
});

test('a field is found after vacuum has moved it', () => {
  const input = { record: [['', '650', '0', '0', 'a', 'Tides'], ...marc('100', '245', '260', '300').record] };
  expect(run('marc_map(650a, before) vacuum() marc_map(650a, found)', input).found).toBe('Tides');
});

test('the index finds the fields that a plain search finds', () => {
  const text = (characters) => fc.string({ unit: fc.constantFrom(...characters), minLength: 3, maxLength: 3 });
  const tags = fc.array(fc.oneof(text('019'), text('019Aa:'), fc.constantFrom('LDR', 100, null, '10', '1000')));
  fc.assert(
    fc.property(tags, fc.oneof(text('019A**'), fc.constantFrom('LDR', 'L**', '*D*', '***')), (list, path) => {
      const script = `marc_map(${path}a, a.$append) do marc_each(only: '${path}|111') marc_map(***a, b.$append) end`;
      // Any edit of `record` ends the use of the index.
      expect(run(script, marc(...list))).toEqual(run(`remove_field(record.none) ${script}`, marc(...list)));
    }),
  );
});
