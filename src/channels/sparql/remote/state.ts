// The store itself records what it holds, so that any process can go on from the truth after any failure.
import type { Reached } from '../../../catalogue/patches.ts';
import { Outage } from '../../../support/errors.ts';
import { Refusal, type StoreClient } from './client.ts';
import { quoted } from './terms.ts';

const READ_SECONDS = 10;
const HOLDS = '<urn:pressmark:holds>';

/** Of the two data graphs, one is answered from and the other takes a full load. */
export type Slot = 'a' | 'b';

export interface Holding {
  /** The highest counts, so one added triple changes it all. No store need do more than that at once. */
  serial: number;
  /** The stamp of the catalogue's first generation, by which another catalogue is told from ours. */
  origin?: string;
  slot: Slot;
  generation: Reached;
  datasets?: string[];
  /** While this is set, the graph is somewhere between `generation` and this one. */
  patchingTo?: Reached;
}

export function graphOf({ access }: StoreClient, name: Slot | 'control' | 'none'): string {
  return access.graphPrefix + name;
}

export async function readHolding(client: StoreClient): Promise<Holding | undefined> {
  return (await entriesOf(client)).map((text): Holding => JSON.parse(text)).sort((a, b) => b.serial - a.serial)[0];
}

export async function writeHolding(client: StoreClient, next: Omit<Holding, 'serial'>): Promise<Holding> {
  const old = await entriesOf(client);
  const holding = { ...next, serial: Math.max(0, ...old.map((text) => JSON.parse(text).serial)) + 1 };
  const graph = `<${graphOf(client, 'control')}>`;
  const data = (texts: string[]): string =>
    `DATA { GRAPH ${graph} { ${graph} ${HOLDS} ${texts.map(quoted).join(', ')} } }`;
  await client.update(`INSERT ${data([JSON.stringify(holding)])}`);
  if (old.length > 0) await client.update(`DELETE ${data(old)}`);
  return holding;
}

async function entriesOf(client: StoreClient): Promise<string[]> {
  const graph = `<${graphOf(client, 'control')}>`;
  try {
    const { rows } = await client.select(`SELECT ?entry { GRAPH ${graph} { ${graph} ${HOLDS} ?entry } }`, READ_SECONDS);
    return rows.map(({ entry }) => String(entry?.value));
  } catch (error) {
    // A store that is starting may answer anything, and asking this again costs nothing.
    throw error instanceof Refusal ? new Outage(error.message) : error;
  }
}
