import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FixScriptError } from '../../src/fix/errors.ts';
import { compilePattern } from '../../src/fix/perl/pattern.ts';
import { BUILT_IN } from '../../src/fix/table.ts';
import { UserError } from '../../src/support/errors.ts';
import { compile, run } from './support.ts';

const scripts = ['realistic', 'grammar', 'regex', 'marc-spec'].flatMap((name) =>
  readFileSync(new URL(`cases/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).fix),
);

/** An error that is the user's to mend, and not a fault of ours dressed up as one. */
function expectUsersError(error) {
  expect(error).toBeInstanceOf(UserError);
  if (error.cause) expect(error.cause, error.message).toBeInstanceOf(UserError);
}

test('a damaged script compiles, or is refused with its place', () => {
  const damage = fc.tuple(
    fc.nat(),
    fc.nat(5),
    fc.string({ unit: fc.constantFrom(...'()\'"\\,:;#$[]{}*\n x'), maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.constantFrom(...scripts), fc.array(damage, { minLength: 1, maxLength: 3 }), (script, edits) => {
      let text = script;
      for (const [at, length, added] of edits) {
        const start = at % (text.length + 1);
        text = text.slice(0, start) + added + text.slice(start + length);
      }
      try {
        compile(text);
      } catch (error) {
        expect(error).toBeInstanceOf(FixScriptError);
        expect(error.line).toBeLessThanOrEqual(text.split('\n').length);
        expectUsersError(error);
      }
    }),
    { numRuns: 3000 },
  );
});

test('any text is a pattern that keeps characters whole, or is refused', () => {
  const unit = fc.constantFrom(...'ab()[]{}^$.*+?|\\-,:<>=!#iwbBKpx12é😀', '(?', '(?<!', '[:alpha:]');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 8 }), (source) => {
      let pattern = null;
      try {
        pattern = compilePattern(source);
      } catch (error) {
        return expectUsersError(error);
      }
      expect(pattern.replacer('$&')('ab é😀1\n')).toBe('ab é😀1\n');
      expect(pattern.replacer('|')('a😀b😀').isWellFormed()).toBe(true);
    }),
    { numRuns: 3000 },
  );
});

const key = fc.constantFrom('a', 'record', '__proto__', 'constructor', 'prototype', 'toString', 'length', '0');
const path = fc
  .array(fc.oneof(key, fc.constantFrom('*', '$append', '$last')), { minLength: 1, maxLength: 3 })
  .map((keys) => keys.join('.'));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(key, path, fc.constantFrom(null, true, 1, '')),
    fc.array(tie('value'), { maxLength: 5 }),
    tie('object'),
  ),
  object: fc.array(fc.tuple(fc.oneof(key, path), tie('value')), { maxLength: 4 }).map(Object.fromEntries),
}));
const record = fc
  .array(fc.tuple(key, value), { minLength: 3, maxLength: 6 })
  .map((entries) => JSON.parse(JSON.stringify(Object.fromEntries(entries))));

function expectPlainData(data, seen = new Set()) {
  if (data === null || ['string', 'number', 'boolean'].includes(typeof data)) return;
  expect([Object.prototype, Array.prototype]).toContain(Object.getPrototypeOf(data));
  expect(seen.has(data), 'shared between two places').toBe(false);
  seen.add(data);
  for (const item of Array.isArray(data) ? data : Object.values(data)) expectPlainData(item, seen);
}

test('whatever a script and a record hold, the result is plain data and no prototype changes', () => {
  const definitions = BUILT_IN.flatMap((group) => group.definitions).filter(({ name }) => name !== 'eval');
  const call = (kind) =>
    fc
      .constantFrom(...definitions.filter((definition) => definition.kind === kind))
      .chain(({ name, arguments: names = [] }) => {
        const values = names.map((each) =>
          each === 'marc_path' ? fc.constantFrom('***', '***a') : each === 'marcspec' ? fc.constant('...') : path,
        );
        return fc.tuple(...values).map((texts) => `${name}(${texts.join(', ')})`);
      });
  const bind = fc.constantFrom('list', 'with', 'each', 'visitor', 'marc_each');
  const statement = fc.oneof(
    call('function'),
    fc.tuple(call('condition'), call('function')).map(([test, body]) => `if ${test} ${body} end`),
    fc
      .tuple(bind, key, fc.option(key), call('function'))
      .map(([name, at, item, body]) => `do ${name}(path: ${at}${item ? `, var: ${item}` : ''}) ${body} end`),
  );
  const builtIns = () => [Object, Object.prototype, Array.prototype, Object.prototype.toString].map(Reflect.ownKeys);
  const before = builtIns();
  fc.assert(
    fc.property(statement, record, (script, input) => {
      let result = null;
      try {
        result = run(script, input);
      } catch (error) {
        return expectUsersError(error);
      }
      expectPlainData(result);
    }),
    { numRuns: 5000 },
  );
  expect(builtIns()).toEqual(before);
});

const field = fc
  .tuple(
    fc.constantFrom('100', '650', '651', 'CAT'),
    fc.constantFrom(' ', '1'),
    fc.array(fc.tuple(fc.constantFrom(...'abx2'), fc.string({ maxLength: 4 })), { minLength: 1, maxLength: 4 }),
  )
  .map(([tag, indicator, subfields]) => [tag, indicator, indicator, ...subfields.flat()]);
const marcPath = fc
  .tuple(
    fc.constantFrom('100', '65*', '*5.', '***'),
    fc.constantFrom('', '[1]', '[,1]'),
    fc.constantFrom('', 'a', 'xa', '^a'),
  )
  .map((parts) => parts.join(''));

test('the fast path of marc_map equals the general one', () => {
  fc.assert(
    fc.property(fc.array(field), marcPath, fc.constantFrom('', '/1-2'), (fields, source, positions) => {
      const map = `marc_map('${source}${positions}'`;
      const fast = run(`${map}, o.$append, join: '|')`, { record: fields });
      const general = run(`${map}, o, join: '|', nested_arrays: 1) join_field(o.*, '|')`, { record: fields });
      expect(fast).toEqual(general);
    }),
  );
});

test('marc_each with only equals marc_each with a condition', () => {
  fc.assert(
    fc.property(fc.array(field), marcPath, marcPath, (fields, first, second) => {
      const body =
        'marc_map(***, o.$append) marc_has(***x) and marc_add(999, a, x) marc_has(***b) and marc_remove(***)';
      const only = run(`do marc_each(only: '${first}|${second}') ${body} end`, { record: structuredClone(fields) });
      const tested = `do marc_each() if marc_has('${first}') ${body} elsif marc_has('${second}') ${body} end end`;
      expect(only).toEqual(run(tested, { record: structuredClone(fields) }));
    }),
  );
});
