import { describe, expect, test } from 'vitest';
import { FixRunError, FixScriptError } from '../../src/fix/errors.ts';
import { UserError } from '../../src/support/errors.ts';
import { compile, run } from './support.ts';

function failure(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown');
}

describe('a mistake in a script', () => {
  test('gives the file, line, column, text and nearest name', () => {
    const error = failure(() => compile('\ufefftrim(a)\r\nif exists(a)\r\n\tupcsae(a)\r\nend'));
    expect(error).toBeInstanceOf(UserError);
    expect(error).toMatchObject({ file: 'test.fix', line: 3, column: 2 });
    expect(error.message).toBe(
      'test.fix, line 3, column 2: There is no function "upcsae". Did you mean "upcase"?\n   upcsae(a)\n   ^',
    );
  });

  const files = { 'a.fix': 'include(b.fix)', 'b.fix': '\ninclude(a.fix)', 'bad.fix': '\n\ntrim(' };
  const doubling = Array.from(
    { length: 40 },
    (_, i) => `do put_macro(m${i + 1}) call_macro(m${i}) call_macro(m${i}) end`,
  );

  test.each([
    ['copy_field(a)', '"copy_field" lacks its argument "to". Write copy_field(from, to).'],
    ['add_field(a, Veen, Anke)', 'column 20: "Anke" is one argument too many.'],
    ['marc_map(245a, t, split)', 'The option "split" has no value.'],
    ['add_field(a, ‘two words’)', 'put straight quotes around text'],
    ['trim(a)\nif exists(a)\ntrim(b)', 'line 2, column 1: This "if" is never closed. Add "end".'],
    ['if exists(a) elseif exists(b) end', 'Did you mean "elsif"?'],
    ['exists(a)', '"exists" is a condition, not a function. Put "if"'],
    ['perlcode(x.pl)', `Catmandu's "perlcode" is not supported: it runs Perl`],
    ["replace_all(a, '(x', y)", `The pattern '(x' cannot be used: a "(" is never closed`],
    ["replace_all(a, '(?{ 1 })', y)", 'code, recursion, conditions, verbs and (?| are not supported'],
    ["marc_spec('245a', t)", '"245a" is not a MARCspec'],
    ['lookup_in_store(a, people)', 'Give it with --store people=FILE.'],
    ['include(bad.fix)', 'bad.fix, line 3, column 6: Expected an argument'],
    ['include(a.fix)', 'b.fix, line 2, column 1: This goes round in a circle: a.fix → b.fix → a.fix.'],
    ['do put_macro(m) call_macro(m) end call_macro(m)', 'macro m → macro m'],
    ['do put_macro(agent) end call_macro(agents)', 'Did you mean "agent"?'],
    [
      'do put_macro(m) trim($[field]) end\ncall_macro(m, feild: a)',
      /Did you mean "feild"\?.*called from test.fix, line 2/s,
    ],
    ['if exists(a) '.repeat(5000), 'nested at most 100 deep'],
    [`do put_macro(m0) end ${doubling.join(' ')} call_macro(m40)`, 'at most 100000 statements'],
    [`put_var(v, x) ${'put_var(v, $[v]$[v]) '.repeat(40)}`, 'at most 1000000 characters'],
    ["format(a, '%999999999d')", 'at most 10000'],
    ['do iterate(start: 1, end: 2, step: 0) end', 'would never end'],
  ])('is refused (%#)', (script, message) => {
    expect(() => compile(script, { files })).toThrow(FixScriptError);
    expect(() => compile(script, { files })).toThrow(message);
  });

  test.each([
    ["marc_map(245a, t, jion: ' ')", 'line 1, column 19: "marc_map" has no option "jion". Did you mean "join"?'],
    ["marc_map('245a,b', t)", '",b" in 245a,b'],
    ['do list(path: a.*) end', 'a.* (name the list itself)'],
  ])('that Catmandu lets pass gives a warning: %s', (script, example) => {
    const examples = [];
    compile(script, { warn: (_, text) => examples.push(text) });
    expect(examples).toEqual([expect.stringContaining(example)]);
  });
});

describe('a failure on a record', () => {
  test('gives the place of the innermost statement', () => {
    const error = failure(() =>
      run('do list(path: l)\n  if exists(j)\n    from_json(j)\n  end\nend', { l: [{ j: '{' }] }),
    );
    expect(error).toBeInstanceOf(FixRunError);
    expect(error.message).toMatch(/^test.fix, line 3, column 5: The text at "j" is not JSON/);
  });

  test.each([
    ['set_array(k) set_field(k.999999999, x)', 'more than 100000 past the end'],
    ["add_field('k\\.999999999', x) expand()", 'more than 100000 past the end'],
    ['do iterate(start: 1, end: 1e99) end', 'at most 1000000 times'],
    ['do iterate(start: 1, end: 1e5) do maybe() do iterate(start: 1, end: 1e5) end end end', 'at most 1000000 times'],
    ['set_array(l, x) do list(path: l, var: x) copy_field(x, l.$append) end', 'at most 1000000 times'],
    ["set_array(l, 999999999, x) format(l, '%*s')", 'at most 10000'],
    ["add_field(a, 'eval(a)') eval(a)", 'at most 1000 scripts, 10 deep'],
    ['do iterate(start: 1, end: 99) copy_field(., l.$append) end', 'at most 2000000 values'],
    ['set_array(l, x) do iterate(start: 1, end: 22) copy_field(l.*, l.$append) end', 'at most 2000000 values'],
    ['add_field(a, x) do iterate(start: 1, end: 99) paste(a, a, a) end', 'at most about 500 million characters'],
    ['add_field(a, x) move_field(a, .)', 'replaced the record with a single value'],
  ])('%s', (script, message) => {
    const error = failure(() => run(script));
    expect(error).toBeInstanceOf(FixRunError);
    expect(error.message).toContain(message);
  });

  test('leaves the next record its full limits', () => {
    const fix = compile('do iterate(start: 1, end: 600000) end');
    expect([fix.run({ n: 1 }), fix.run({ n: 2 })]).toEqual([{ n: 1 }, { n: 2 }]);
  });

  test.each([
    ['include(private.fix)', 'may not read files'],
    ["include('*.fix')", 'may not read files'],
    ['lookup(a, private.csv)', 'may not read files'],
    ['lookup_in_store(a, people)', 'There is no store'],
    ['add_field(a, $[token])', 'has no value'],
    ['call_macro(m)', 'There is no macro'],
  ])('eval cannot reach beyond the record: %s', (todo, message) => {
    const options = {
      files: { 'private.fix': '', 'private.csv': 'a,b' },
      stores: { people: new Map() },
      variables: { token: 'x' },
    };
    expect(() => run('do put_macro(m) end eval(todo)', { todo }, options)).toThrow(message);
  });
});
