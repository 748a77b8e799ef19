// Makes Parquet files when they are first asked for. They lie among the dumps, and are written under the dumps' lock.
// So they are made one at a time, and are deleted when the dumps move to another generation.
import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalogue, Generation } from '../../../catalogue/catalogue.ts';
import { digestOf } from '../../../catalogue/content.ts';
import { datasetIri } from '../../../catalogue/setup.ts';
import { messageOf } from '../../../support/errors.ts';
import { renameDurably } from '../../../support/pending-file.ts';
import { exclusively } from '../../../support/sqlite.ts';
import { startThread } from '../../../support/threads.ts';
import type { Download } from '../dump-file.ts';
import { dumpsFolder, dumpsLock, MAKER } from '../dumps.ts';
import type { Order } from './worker.ts';

export const PARQUET = { title: 'Parquet', extension: 'parquet', mediaType: 'application/vnd.apache.parquet' };
/** After a failure, such as a full disk, requests do not start the same work again for this long. */
export const RETRY_SECONDS = 60;

type Outcome = 'made' | 'outdated' | 'failed';

export class ParquetFiles {
  readonly #data: string;
  readonly #catalogue: Catalogue;
  readonly #log: (message: string) => void;
  /** The builds that are waiting, under way or have just failed, by the key of their file. */
  readonly #builds = new Map<string, Promise<Outcome>>();

  constructor(data: string, catalogue: Catalogue, log: (message: string) => void) {
    this.#data = data;
    this.#catalogue = catalogue;
    this.#log = log;
  }

  /** Finds a dataset's file of a generation, if it has been made. */
  find(dataset: string, generation: Generation): (Download & { file: string }) | undefined {
    const folder = dumpsFolder(this.#data);
    const prefix = `${keyOf(dataset, generation)}.`;
    const file = readdirSync(folder).find((name) => name.startsWith(prefix) && name.endsWith(`.${PARQUET.extension}`));
    if (!file) return undefined;
    const modifiedAt = generation.committedAt as string;
    const bytes = statSync(join(folder, file)).size;
    return { file, spans: [[0, bytes]], sha256: file.split('.')[1] as string, bytes, modifiedAt };
  }

  /** Makes a dataset's file, or waits for the build that has begun. It gives up when the generation is not the latest. */
  make(dataset: string, generation: Generation, licences: string[]): Promise<Outcome> {
    const key = keyOf(dataset, generation);
    const begun = this.#builds.get(key);
    if (begun) return begun;
    const build = this.#build(dataset, generation, licences).then((outcome) => {
      if (outcome === 'failed') setTimeout(() => this.#builds.delete(key), RETRY_SECONDS * 1000).unref();
      else this.#builds.delete(key);
      return outcome;
    });
    this.#builds.set(key, build);
    return build;
  }

  async #build(dataset: string, generation: Generation, licences: string[]): Promise<Outcome> {
    const { stamp, number, committedAt } = generation;
    const isOutdated = (): boolean => this.#catalogue.generation().stamp !== stamp;
    const metadata = {
      dataset: datasetIri(this.#catalogue.setup(), dataset),
      license: licences.join(' '),
      generation: String(number),
      published: committedAt as string,
    };
    try {
      return await exclusively(dumpsLock(this.#data), async () => {
        if (isOutdated()) return 'outdated';
        // Another server with the same data folder may have made the file meanwhile.
        if (!this.find(dataset, generation)) {
          await write(keyOf(dataset, generation), { data: this.#data, dataset, stamp, metadata });
        }
        return 'made';
      });
    } catch (error) {
      if (isOutdated()) return 'outdated';
      this.#log(`The Parquet file of the dataset ${dataset} could not be made: ${messageOf(error)}`);
      return 'failed';
    }
  }
}

function keyOf(dataset: string, { stamp }: Generation): string {
  return digestOf(`${MAKER} ${stamp} ${dataset}`);
}

async function write(key: string, order: Order): Promise<void> {
  const pathOf = (ending: string): string => join(dumpsFolder(order.data), `${key}.${ending}`);
  // A process that outlives a crashed server must not write to the file of the next one.
  const partial = pathOf(`${randomBytes(4).toString('hex')}.partial`);
  const child = startThread<typeof import('./worker.ts')>('channels/dumps/parquet/worker', undefined, {
    asProcess: true,
  });
  try {
    const sha256 = await child.call.writeParquet(partial, order);
    renameDurably(partial, pathOf(`${sha256}.${PARQUET.extension}`));
  } finally {
    await child.kill();
    rmSync(partial, { force: true });
  }
}
