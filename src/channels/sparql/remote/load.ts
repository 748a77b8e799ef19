import { setImmediate } from 'node:timers/promises';
import { blockNumbers, sparqlEntriesOf } from '../../../catalogue/blocks.ts';
import { type Catalogue, IN_DATASET } from '../../../catalogue/catalogue.ts';
import { readPatch } from '../../../catalogue/patches.ts';
import { ALL, datasetIri } from '../../../catalogue/setup.ts';
import { UserError } from '../../../support/errors.ts';
import { joinAsBytes } from '../../../support/serialiser.ts';
import { stretches } from '../../../support/text-batches.ts';
import { OutOfTime, SLOW_SECONDS, type StoreClient } from './client.ts';
import { storedLine } from './terms.ts';

const POST_LENGTH = 4 * 2 ** 20;
const POSTS_AT_ONCE = 2;
const DELETE_LENGTH = 2 ** 17;
/** How many shared triples, such as the labels of authorities, are remembered so as not to send them again. */
const REMEMBERED = 200_000;

/** Fills an empty graph with the generation that the catalogue holds steady, or throws. */
export async function load(client: StoreClient, catalogue: Catalogue, graph: string): Promise<void> {
  const all = datasetIri(catalogue.setup(), ALL);
  const posts: Promise<void>[] = [];
  const shared = new Set<string>();
  let [texts, members, length, records]: [string[], string[], number, number] = [[], [], 0, 0];
  const send = async (): Promise<void> => {
    // The triples that are counted come last, so that a store that takes only the beginning is found out.
    const bytes = joinAsBytes(texts.concat(members), '');
    [texts, members, length] = [[], [], 0];
    if (posts.length === POSTS_AT_ONCE) await posts.shift();
    const post = client.add(graph, bytes);
    // Its failure is seen when its turn comes.
    post.catch(() => {});
    posts.push(post);
  };
  try {
    for (const block of blockNumbers(catalogue)) {
      for (const entry of sparqlEntriesOf(catalogue, block)) {
        let text = '';
        for (const triple of catalogue.triples(entry)) {
          const line = storedLine(triple);
          if (triple[1] === IN_DATASET && triple[2] === all) members.push(line);
          else if (triple[0].startsWith(entry.iri) || shared.size < shared.add(line).size) text += line;
        }
        if (shared.size > REMEMBERED) shared.clear();
        texts.push(text);
        records++;
        length += text.length;
        if (length >= POST_LENGTH) await send();
      }
      // So that the store gets its data while the next is being written.
      await setImmediate();
    }
    if (texts.length > 0) await send();
    await Promise.all(posts);
  } finally {
    // None may land after the lock is given up.
    await Promise.allSettled(posts);
  }
  if (records > 0) await checkCount(client, graph, all, records);
}

async function checkCount(client: StoreClient, graph: string, all: string, sent: number): Promise<void> {
  const query = `SELECT (COUNT(*) AS ?records) { GRAPH <${graph}> { ?record <${IN_DATASET}> <${all}> } }`;
  const { rows } = await client.select(query, SLOW_SECONDS).catch((error) => {
    // As an outage, it would start load after load.
    throw error instanceof OutOfTime
      ? new UserError(`${error.message} It must have time to count the records.`)
      : error;
  });
  const found = Number(rows[0]?.records?.value ?? 0);
  if (found >= sent) return;
  throw new UserError(
    `The SPARQL store was sent ${sent} records and shows ${found}. Check its log and its free space, and that the ` +
      'three addresses in sparql.store are of one database.',
  );
}

export async function applyPart(client: StoreClient, graph: string, packed: ArrayBuffer): Promise<void> {
  const { removed, added } = readPatch(packed);
  for (const lines of stretches(removed.map(storedLine), DELETE_LENGTH)) {
    await client.update(`DELETE DATA { GRAPH <${graph}> {\n${lines.join('')}} }`);
  }
  for (const lines of stretches(added.map(storedLine), POST_LENGTH)) await client.add(graph, joinAsBytes(lines, ''));
}
