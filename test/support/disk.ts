// An index on disk, opened in the test's own process, beside an Oxigraph store with the same triples.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Store } from 'oxigraph';
import { DiskEngine } from '../../src/channels/sparql/disk/answer.ts';
import { batchOf } from '../../src/channels/sparql/disk/batch.ts';
import { writeBase, writeChanges } from '../../src/channels/sparql/disk/build.ts';
import { Database } from '../../src/channels/sparql/disk/database.ts';
import { evaluate } from '../../src/channels/sparql/evaluate.ts';
import { formOf } from '../../src/channels/sparql/query.ts';
import { addTriples, quadOf } from '../../src/channels/sparql/update.ts';

const LIMITS = { maxResults: 1e9, memory: 1024 };
const BASE = 'http://example.org/sparql';

export class BothEngines {
  store = new Store();
  folder = mkdtempSync(join(tmpdir(), 'pressmark-disk-'));
  #written = 0;

  static async of(triples) {
    const both = new BothEngines();
    addTriples(both.store, [triples], (same) => same);
    await both.#write('base', (path, scratch) => writeBase(path, [batchOf([triples])], scratch));
    return both;
  }

  /** Applies patches, each `{ removed, added }`, as one new file of changes. */
  async patch(...patches) {
    const batches = patches.flatMap(({ removed, added }) => {
      for (const triple of removed) this.store.delete(quadOf(triple));
      addTriples(this.store, [added], (same) => same);
      return [{ ...batchOf([removed]), isRemoved: true }, batchOf([added])];
    });
    await this.#write('changes', (path, scratch) => writeChanges(path, this.files, batches, scratch));
  }

  async #write(name, write) {
    this.database?.close();
    const scratch = join(this.folder, String(this.#written++));
    mkdirSync(scratch);
    await write(join(scratch, 'index.duckdb'), scratch);
    this.files = { ...this.files, [name]: join(scratch, 'index.duckdb') };
    const limits = { memoryMegabytes: 1024, tempFolder: join(scratch, 'temp'), tempMegabytes: 1024 };
    this.database = await Database.open(this.files, limits);
    this.engine = new DiskEngine(this.database, new Store());
  }

  async onDisk(text, { base = BASE, format = formatFor(text) } = {}) {
    let whole = '';
    for await (const part of this.engine.answer({ text, base, format }, LIMITS)) whole += part;
    return whole;
  }

  async inMemory(text, { base = BASE, format = formatFor(text) } = {}) {
    return new TextDecoder().decode(await evaluate(this.store, { text, base, format }, LIMITS));
  }

  close() {
    this.database.close();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function formatFor(text) {
  return formOf(text) === 'graph' ? 'ntriples' : 'tsv';
}
