// Parses a query for the engines that rewrite it: the index on disk and remote stores.
import { messageOf } from '../../support/errors.ts';
import { QueryError } from './query.ts';
import { parser, type Tree } from './service/syntax.ts';

const BACKSLASH = '\\u005C';
/** The parser replaces \u escapes before it reads a query, and these characters would then end a string too soon. */
const ESCAPES: Record<string, string> = { '22': '"', '27': "'", '5c': BACKSLASH, '0a': 'n', '0d': 'r' };

export function parseQuery(text: string): Tree {
  const escaped = text.replace(
    /\\\\|\\(?:u00|U000000)(22|27|5[cC]|0[aAdD])/g,
    (_, code = '5c') => BACKSLASH + ESCAPES[code.toLowerCase()],
  );
  try {
    const tree = parser.parse(escaped);
    if (tree.type !== 'query') throw new Error('It must begin with SELECT, ASK, CONSTRUCT or DESCRIBE.');
    return tree;
  } catch (error) {
    if (error instanceof RangeError) throw error;
    const message = messageOf(error)
      .replace(/\nExpecting.*/s, '')
      .replace(/^Unknown prefix.*/s, '$& is not declared. Add a PREFIX line for it.');
    const [, line, rest = message] = /^Parse error on line (\d+)(.*)/s.exec(message) ?? [];
    const place = line ? ` at ${line}:${/\n(-*)\^/.exec(rest)?.[1]?.length ?? 0}` : '';
    throw new QueryError(
      'invalid',
      `The query has a syntax error${place}. It must be standard SPARQL 1.1.\n${rest.trim()}`,
    );
  }
}
