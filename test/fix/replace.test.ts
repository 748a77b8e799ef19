import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePattern } from '../../src/fix/perl/pattern.ts';

test.each(['(a*)', '(b)|a', '()', '(a*?)', '^(.)', '(?<=a)(b?)', '(𝔞|)'])(
  'replacing %s gives what JavaScript gives',
  (source) => {
    const replace = compilePattern(source).replacer('<$1|$&>');
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom('a', 'b', '𝔞') }), (text) => {
        expect(replace(text)).toBe(text.replace(new RegExp(source, 'gu'), '<$1|$&>'));
      }),
    );
  },
);
