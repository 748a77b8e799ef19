import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Copies } from '../catalogue/copies.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import { UserError } from '../problems.ts';
import type { Site, Source } from '../site/site.ts';
import { readFiles } from '../sources/files.ts';
import { type CommitOptions, type Committed, commit, incomingFolder, inTransaction } from './commit.ts';
import { gather, type Load } from './gather.ts';
import { SourceLoader } from './load.ts';
import { reconcileSources, revertSources } from './naming.ts';
import type { Report } from './report.ts';
import { setupOf } from './setup.ts';

export interface Publication extends Committed {
  remapped: number;
}

export interface PublishOptions extends CommitOptions {
  /** For showing progress: the files that are about to be read, and how many more of their bytes have been. */
  onFiles?(paths: string[]): void;
  onRead?(bytes: number): void;
  /** All is read and mapped, and the register and the search index are next. */
  onLoaded?(): void;
}

export class NothingToPublish extends UserError {}

/** Loads records into the catalogue in one transaction. If this throws, nothing has changed. */
export function publish(site: Site, loads: Load[], report: Report, options: PublishOptions = {}): Promise<Publication> {
  return publishing(site, report, options, async (transaction, loaders) => {
    const incoming = incomingFolder(site.data);
    let isEmpty = transaction.before.setup().sources.length === 0;
    try {
      for (const load of loads) {
        const { name, reading, oai } = load.source;
        const gathering = { site, marks: transaction.marks(name), folder: join(incoming, name), warn: report.warn };
        const { files, full, marks, known } = await gather(load, gathering);
        options.onFiles?.(files.map((file) => (typeof file === 'string' ? file : file.path)));
        await loaders.get(load.source)?.load(transaction.copies, readFiles(files, reading, options.onRead), full);
        transaction.saveMarks(name, marks);
        report.knownFiles += known;
        isEmpty &&= files.length === 0 && !oai;
      }
    } finally {
      rmSync(incoming, { recursive: true, force: true });
    }
    if (isEmpty)
      throw new NothingToPublish(`No files were given, and the sources in ${site.place('sources')} match none.`);
  });
}

/** Publishes what `change` does to one source. */
export function publishChange(
  site: Site,
  source: Source,
  report: Report,
  change: (loader: SourceLoader, copies: Copies) => Promise<void> | void,
): Promise<Publication> {
  return publishing(site, report, {}, ({ copies }, loaders) => change(loaders.get(source) as SourceLoader, copies));
}

async function publishing(
  site: Site,
  report: Report,
  options: PublishOptions,
  load: (transaction: Transaction, loaders: Map<Source, SourceLoader>) => Promise<void> | void,
): Promise<Publication> {
  const loaders = new Map<Source, SourceLoader>();
  for (const source of site.sources)
    loaders.set(source, await SourceLoader.open(source, site.data, report, options.confirm === true));
  const setup = setupOf(site, new Map([...loaders].map(([source, { mapping }]) => [source, mapping])));
  return inTransaction(site.data, report.warn, async (transaction) => {
    let remapped = 0;
    try {
      reconcileSources(site, transaction);
      await load(transaction, loaders);
      for (const loader of loaders.values()) remapped += await loader.remap(transaction.copies);
    } finally {
      for (const loader of loaders.values()) loader.close();
    }
    options.onLoaded?.();
    return { ...commit(transaction, setup, 'this', options, report.wholeLoads), remapped };
  });
}

/** Brings back the generation before the last publish, as a new one. */
export function revert(site: Site, report: Report, options: CommitOptions = {}): Promise<Committed> {
  return inTransaction(site.data, report.warn, (transaction) => {
    const earlier = transaction.revert();
    if (!earlier) throw new UserError('There is no earlier publish to go back to.');
    return commit(transaction, revertSources(earlier, transaction), 'this', { ...options, confirm: true });
  });
}
