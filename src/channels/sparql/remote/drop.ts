import { isIri } from '../../../rdf/iri.ts';
import { UserError } from '../../../support/errors.ts';
import { SLOW_SECONDS, type StoreClient } from './client.ts';

/** To a store, DROP is one transaction, and it may not have the memory or the log for a larger one. */
const TRIPLES_AT_ONCE = 250_000;

/** Removes a graph of any size, or throws. */
export async function drop(client: StoreClient, graph: string, atOnce: number = TRIPLES_AT_ONCE): Promise<void> {
  const within = (pattern: string): string => `GRAPH <${graph}> { ${pattern} }`;
  /** How often each property occurs among the first triples. */
  const sample = async (): Promise<[string, number][]> => {
    const query = `SELECT ?p (COUNT(*) AS ?n) { { SELECT ?p { ${within('?s ?p ?o')} } LIMIT ${atOnce} } } GROUP BY ?p`;
    const { rows } = await client.select(query, SLOW_SECONDS);
    return rows.flatMap(({ p, n }): [string, number][] => (p ? [[String(p.value), Number(n?.value)]] : []));
  };
  // By property, since to find any triple at all Virtuoso goes again through each subject that is gone.
  const empty = async (property: string): Promise<void> => {
    const pattern = within(`?s <${property}> ?o`);
    const { rows } = await client.select(`SELECT (COUNT(*) AS ?n) { ${pattern} }`, SLOW_SECONDS);
    for (let left = Number(rows[0]?.n?.value); left > 0; left -= atOnce) {
      await client.update(`DELETE { ${pattern} } WHERE { { SELECT ?s ?o { ${pattern} } LIMIT ${atOnce} } }`);
    }
  };

  let found = await sample();
  if (found.length === 0) return;
  const emptied = new Set<string>();
  for (; found.reduce((sum, [, count]) => sum + count, 0) >= atOnce; found = await sample()) {
    const properties = found.map(([property]) => property).filter((one) => isIri(one) && !emptied.has(one));
    if (properties.length === 0) break;
    for (const property of properties) await empty(property).then(() => emptied.add(property));
  }
  await client.update(`DROP SILENT GRAPH <${graph}>`, SLOW_SECONDS);
  // SILENT is for a store that has no empty graphs, but it hides any other failure too.
  if ((await sample()).length === 0) return;
  throw new UserError(`The SPARQL store did not drop <${graph}>. Check the rights of its account.`);
}
