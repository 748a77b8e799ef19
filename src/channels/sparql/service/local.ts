// Both engines reach SERVICE through this file. The code that calls other endpoints is loaded only if a query needs it.
import type { Store } from 'oxigraph/web.js';
import { type Limits, type Query, RESULT_FORMATS } from '../query.ts';
import { refusal } from './listed.ts';

export interface Local {
  /** Returns the whole result of a SELECT. */
  tsv(text: string, base: string): string | Promise<string>;
  /** If the engine stores blank nodes as IRIs, they begin with this. */
  blankPrefix?: string;
}

export function localOf(store: Store): Local {
  return { tsv: (text, base) => store.query(text, { base_iri: base, results_format: RESULT_FORMATS.tsv }) as string };
}

/** The text of a query, with the solutions of each SERVICE in its place. */
export async function withoutServices(local: Local, query: Query, limits: Limits): Promise<string> {
  if (!hasService(query.text)) return query.text;
  if (Object.keys(limits.services ?? {}).length === 0) throw refusal({}, 'SERVICE is not available.');
  return (await import('./inline.ts')).inlineServices(local, query, limits);
}

const NAME = String.raw`\w\u00b7-\uffff`;
/** Matches comments, IRIs, strings and names, where the word is no keyword, and captures it anywhere else. */
const TOKEN = new RegExp(
  [
    String.raw`#[^\n\r]*`,
    String.raw`<[^<>"{}|\s]*>`,
    String.raw`("""|'''|"|')(?:\\.|[^\\])*?\1`,
    `[?$][${NAME}]+`,
    String.raw`@[\w-]+`,
    String.raw`(?:[a-z_\u00c0-\uffff][${NAME}.-]*)?:(?:[${NAME}.:%-]|\\.)*`,
    '(SERVICE)',
  ].join('|'),
  'gis',
);

/** Whether a query has the keyword SERVICE. It spares all other queries the loading of a parser. */
export function hasService(text: string): boolean {
  if (!/SERVICE/i.test(text)) return false;
  for (const [, , keyword] of text.matchAll(TOKEN)) if (keyword) return true;
  return false;
}

/** Whether a query may have two arithmetic operators. It spares most others the loading of a parser. */
export function mayChainArithmetic(text: string): boolean {
  return /[-+*/].*[-+*/]/s.test(text.replace(TOKEN, ' ').replace(/(\(|SELECT|DISTINCT)\s*\*/gi, ''));
}
