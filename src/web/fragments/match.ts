import type { Context } from 'hono';
import { LRUCache } from 'lru-cache';
import { BLANK_PREFIX, blankNodeNamed, isBlankLabel, sparqlTerm } from '../../channels/sparql/terms.ts';
import { type Term, type Triple, XSD } from '../../rdf/terms.ts';
import { quote } from '../../support/serialiser.ts';
import { runQuery } from '../backends/sparql.ts';
import type { Web } from '../context.ts';
import { POSITIONS, type Position, type TriplePattern } from './pattern.ts';

export interface Matches {
  /** Blank nodes come as IRIs, which a pattern can name. */
  triples: Triple[];
  total: number;
  /** This is the stamp of the generation that was read. Pages fit together only within one generation. */
  generation: string;
}

/** A term in SPARQL's JSON results. */
interface Cell {
  type: 'uri' | 'bnode' | 'literal';
  value: string;
  'xml:lang'?: string;
  datatype?: string;
}

/** Counts are cached by pattern and generation stamp. Equal stamps mean equal triples, even on different sites. */
const totals = new LRUCache<string, number>({ max: 10_000, maxSize: 2 ** 22, sizeCalculation: (_, key) => key.length });

/** Returns one page of the triples that match. Pages count from 1. */
export async function matchPattern(
  c: Context,
  web: Web,
  pattern: TriplePattern,
  page: number,
  pageSize: number,
): Promise<Matches> {
  const stamp = (): string => web.live.sparql.current?.generation.stamp ?? '';
  const select = async (query: string): Promise<Record<string, Cell>[]> =>
    JSON.parse(new TextDecoder().decode(await runQuery(c, web, query, 'json'))).results.bindings;
  const blankBase = `${web.live.site.baseUrl}/.well-known/genid/`;
  const where = whereOf(pattern, blankBase, web.live.site.sparql.store !== undefined);
  const generation = stamp();
  const key = `${generation} ${where}`;
  const offset = (page - 1) * pageSize;

  let total = totals.get(key);
  // The query has no ORDER BY, which would sort all matches for each page. Oxigraph gives them by when they were added,
  // and every thread has added the same snapshot and patches. A remote store gives them in the order of an index.
  const rows = offset < (total ?? Infinity) ? await select(`SELECT * ${where} LIMIT ${pageSize} OFFSET ${offset}`) : [];
  // A page that is not full is the last one, so most patterns need no query for their count.
  if (rows.length < pageSize && (rows.length > 0 || page === 1)) total ??= offset + rows.length;
  total ??= Number((await select(`SELECT (COUNT(*) AS ?total) ${where}`))[0]?.total?.value);
  if (stamp() !== generation) return matchPattern(c, web, pattern, page, pageSize);
  totals.set(key, total);

  const triples = rows.map((row) => POSITIONS.map((name) => pattern[name] ?? termOf(row[name] as Cell, blankBase)));
  return { triples: triples as Triple[], total, generation };
}

function whereOf(pattern: TriplePattern, blankBase: string, isRemote: boolean): string {
  if (typeof pattern.predicate === 'object') return '{ FILTER (false) }';
  let blanks = '';
  const written = (position: Position): string => {
    const term = pattern[position];
    if (term === undefined) return `?${position}`;
    const label = typeof term === 'string' && term.startsWith(blankBase) ? term.slice(blankBase.length) : '';
    if (!isBlankLabel(label)) return sparqlTerm(term);
    if (isRemote) return `<${BLANK_PREFIX}${label}>`;
    blanks += `BIND (${blankNodeNamed(quote(label))} AS ?${position}) `;
    return `?${position}`;
  };
  const triple = `{ ${POSITIONS.map(written).join(' ')} }`;
  // LATERAL makes it a look-up rather than a join with all triples.
  return blanks ? `{ ${blanks}LATERAL ${triple} }` : triple;
}

function termOf({ type, value, 'xml:lang': language, datatype }: Cell, blankBase: string): Term {
  if (type !== 'literal') return type === 'bnode' ? blankBase + value : value;
  if (language) return { text: value, language };
  return datatype && datatype !== `${XSD}string` ? { text: value, datatype } : { text: value };
}
