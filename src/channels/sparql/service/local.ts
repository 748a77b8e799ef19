import type { Store } from 'oxigraph/web.js';
import { type Limits, type Query, RESULT_FORMATS } from '../query.ts';
import { hasService } from './detect.ts';
import { refusal } from './listed.ts';

/** The engine that has the site's own triples. */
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
