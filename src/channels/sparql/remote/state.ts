// The store's control graph records which generation its data graph has.
import type { Reached } from '../../../catalogue/patches.ts';
import { Outage } from '../../../support/errors.ts';
import { Refusal, type StoreClient } from './client.ts';
import { quoted } from './terms.ts';

const READ_SECONDS = 10;
const STATE_PROPERTY = '<urn:pressmark:holds>';

/** The last letter of a data graph's name. Queries read one of the two graphs while a full load fills the other. */
export type Slot = 'a' | 'b';

export interface StoreState {
  /** The highest serial marks the current state, so one added triple changes it, which is atomic in any store. */
  serial: number;
  /** The stamp of the catalogue's first generation, which tells our catalogue from another. */
  origin?: string;
  slot: Slot;
  generation: Reached;
  datasets?: string[];
  /** The target of a patch that is under way. The graph is somewhere between it and `generation`. */
  patchingTo?: Reached;
}

export type GraphState = Omit<StoreState, 'serial'>;

export function graphOf({ access }: StoreClient, name: Slot | 'control' | 'none'): string {
  return access.graphPrefix + name;
}

export async function readState(client: StoreClient): Promise<StoreState | undefined> {
  return (await entriesOf(client)).map((text): StoreState => JSON.parse(text)).sort((a, b) => b.serial - a.serial)[0];
}

export async function writeState(client: StoreClient, next: GraphState): Promise<void> {
  const old = await entriesOf(client);
  const state = { ...next, serial: Math.max(0, ...old.map((text) => JSON.parse(text).serial)) + 1 };
  const graph = `<${graphOf(client, 'control')}>`;
  const data = (texts: string[]): string =>
    `DATA { GRAPH ${graph} { ${graph} ${STATE_PROPERTY} ${texts.map(quoted).join(', ')} } }`;
  await client.update(`INSERT ${data([JSON.stringify(state)])}`);
  if (old.length > 0) await client.update(`DELETE ${data(old)}`);
}

async function entriesOf(client: StoreClient): Promise<string[]> {
  const graph = `<${graphOf(client, 'control')}>`;
  try {
    const { rows } = await client.select(
      `SELECT ?entry { GRAPH ${graph} { ${graph} ${STATE_PROPERTY} ?entry } }`,
      READ_SECONDS,
    );
    return rows.map(({ entry }) => String(entry?.value));
  } catch (error) {
    // A store that is starting may answer anything. As an outage, this cheap query is soon tried again.
    throw error instanceof Refusal ? new Outage(error.message) : error;
  }
}
