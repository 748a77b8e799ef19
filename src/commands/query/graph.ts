// What `pressmark query` asks of every engine: in memory, on disk, a remote store, or several sources together.
import type { Readable } from 'node:stream';
import type { Term } from '@rdfjs/types';
import { limitPassed, syntaxErrorOf } from '../../channels/sparql/evaluate.ts';
import type { Limits, Query } from '../../channels/sparql/query.ts';
import { messageOf, UserError } from '../../support/errors.ts';

/**
 * The text of a result: either whole, or its head, then any number of rows or triples at a time, and then its tail.
 * The answer to ASK is always whole.
 */
export type Answer = string | AsyncIterable<string>;

export interface Graph {
  /** Runs a query until its result begins, so that most failures come before anything is written. */
  answer(query: Query, services?: Limits['services']): Promise<Answer>;
}

/** A graph on this machine, which can be joined with remote sources. */
export interface LocalGraph extends Graph {
  source(): Promise<TripleSource>;
  close(): void;
}

export type Pattern = (Term | null | undefined)[];

/** An RDF/JS source, as Comunica queries it. */
export interface TripleSource {
  match(...pattern: Pattern): Readable;
  countQuads(...pattern: Pattern): number | Promise<number>;
}

/** The command has no limits of its own. A site's limits are only there to protect its server. */
export const LIMITS: Limits = { timeout: 0, queue: 0, maxResults: 1e9, memory: 4096 };

/** Turns an engine's error into one for the user. `text` is the query. */
export function explained(error: unknown, text: string): UserError {
  if (limitPassed(error)) {
    return new UserError('The query is nested too deeply, or its result does not fit in memory. Narrow it down.');
  }
  const syntax = syntaxErrorOf(error);
  if (!syntax) return new UserError(messageOf(error).replace(/, which are only served as .*/, '. Use --to ntriples.'));
  const { line, column, reason } = syntax;
  // The line is shown and not numbered, since our prefixes have been put before it.
  const characters = [...(text.split('\n')[line - 1] ?? '').replaceAll('\t', ' ')];
  const start = Math.max(0, column - 70);
  const place = `${characters.slice(start, start + 100).join('')}\n  ${'^'.padStart(column - start)}`;
  return new UserError(`The query has a syntax error: ${reason}.\n  ${place}`);
}
