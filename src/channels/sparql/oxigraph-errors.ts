// Oxigraph's errors have only a message. The server and the query command both read it here.
import { messageOf } from '../../support/errors.ts';

/** Oxigraph ran out of memory or of stack, after which its store is unusable. */
export function isCrash(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}

/** Says which limit stopped a query, if one did. */
export function limitPassed(error: unknown): 'nesting' | 'memory' | undefined {
  const message = messageOf(error);
  if (isCrash(error)) return /call stack|out of bounds/.test(message) ? 'nesting' : 'memory';
  return /string longer than/.test(message) ? 'memory' : undefined;
}

/** Gives the place of a syntax error and its reason in plain words, or nothing for any other error. */
export function syntaxErrorOf(error: unknown): { line: number; column: number; reason: string } | undefined {
  const [, line, column, expected = ''] = /^error at (\d+):(\d+): (.*)/s.exec(messageOf(error)) ?? [];
  if (line === undefined) return undefined;
  // Oxigraph lists every character that could have come next.
  let reason = expected.replace(/, \['.*/s, ', or a name');
  if (expected.includes('Prefix not found')) reason = 'a prefix is not declared. Add a PREFIX line for it';
  if (expected.includes('variable that is unbound'))
    reason = 'a variable beside a COUNT or the like must be in GROUP BY';
  return { line: Number(line), column: Number(column), reason };
}
