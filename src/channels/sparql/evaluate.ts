import type { Store } from 'oxigraph/web.js';
import { isSyntaxName, SYNTAXES } from '../../rdf/syntaxes.ts';
import { syntaxErrorOf } from './oxigraph-errors.ts';
import { formOf, type Query, RESULT_FORMATS, type ResultFormat, refuseOver } from './query.ts';

/** Answers a query in full, or throws. */
export async function evaluate(store: Store, query: Query, maxResults: number): Promise<Uint8Array<ArrayBuffer>> {
  const { text, base, format } = query;
  const run = (sparql: string, results_format: string): string =>
    store.query(sparql, { base_iri: base, results_format }) as string;

  if (isSyntaxName(format)) {
    // No LIMIT is added here: it would count solutions, and could cut a graph short unseen.
    const triples = run(text, SYNTAXES.ntriples.mediaType);
    refuseOver(maxResults, occurrences(triples, '\n'), 'triples');
    if (format === 'ntriples') return new TextEncoder().encode(triples);
    return (await import('./rewrite-graph.ts')).rewriteGraph(triples, format);
  }
  const mediaType = RESULT_FORMATS[format];
  if (formOf(text) !== 'select') return new TextEncoder().encode(run(text, mediaType));
  let table: string;
  try {
    // One row over the limit is enough to refuse the query, so no more are computed.
    table = run(`${text}\nLIMIT ${maxResults + 1}`, mediaType);
  } catch (error) {
    // The query has a LIMIT or closing VALUES of its own, or a mistake, which is reported for the original text.
    if (!syntaxErrorOf(error)) throw error;
    table = run(text, mediaType);
  }
  if (table.length > maxResults) refuseOver(maxResults, ROW_COUNTERS[format](table), 'rows');
  return new TextEncoder().encode(table);
}

const ROW_COUNTERS: Record<ResultFormat, (table: string) => number> = {
  xml: (table) => occurrences(table, '<result>') + occurrences(table, '<result/>'),
  tsv: (table) => occurrences(table, '\n') - 1,
  csv(table: string): number {
    let lines = 0;
    let quoted = false;
    for (let i = 0; i < table.length; i++) {
      if (table[i] === '"') quoted = !quoted;
      else if (table[i] === '\n' && !quoted) lines++;
    }
    return lines - 1;
  },
  json(table: string): number {
    let rows = 0;
    let depth = 0;
    let quoted = false;
    for (let i = 0; i < table.length; i++) {
      const character = table[i];
      if (character === '\\') i++;
      else if (character === '"') quoted = !quoted;
      else if (character === '}' && !quoted) depth--;
      else if (character === '{' && !quoted && ++depth === 3) rows++;
    }
    return rows;
  },
};

function occurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}
