import { join } from 'node:path';
import { PART } from '../ark/parts.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import type { Report } from '../pipeline/report.ts';
import type { Site, Source } from '../site/site.ts';
import type { Gathered, Loaded } from '../sources/gather-exports.ts';
import { UserError } from '../support/errors.ts';
import { type CommitOptions, type Committed, commit, inTransaction } from './commit.ts';
import { gather, type Load } from './gather.ts';
import { dateNow, reportHeldElsewhere, SourceLoader } from './load.ts';
import { asOnlyPublish, incomingFolder, whenFree } from './lock.ts';
import { reconcileSources, revertSources } from './match-sources.ts';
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

type Loaders = Map<Source, SourceLoader>;

export class NothingToPublish extends UserError {}

/** Loads records into the catalogue in one transaction. If this throws, nothing has changed. */
export function publish(site: Site, loads: Load[], report: Report, options: PublishOptions = {}): Promise<Publication> {
  return withLoaders(site, report, options, async (loaders) => {
    const gathered = new Map<Source, Gathered>();
    for (const [load, loaded] of await loadedBefore(site, loads, report)) {
      const folder = join(incomingFolder(site.data), load.source.name);
      gathered.set(load.source, await gather(load, { ...loaded, site, folder, warn: report.warn }));
    }
    const hasInput = [...gathered].some(([{ oai }, { files }]) => oai || files.length > 0);
    return publishing(site, loaders, report, options, async (transaction) => {
      if (!hasInput && transaction.before.setup().sources.length === 0) {
        throw new NothingToPublish(`No files were given, and the sources in ${site.place('sources')} match none.`);
      }
      for (const [source, input] of gathered) {
        options.onFiles?.(input.files.map(({ path }) => path));
        await loaders.get(source)?.load(transaction, input, options.onRead);
        transaction.saveLoadState(source.name, input.loadState);
        report.knownFiles += input.known;
        report.supersededFiles += input.superseded;
      }
    });
  });
}

/** Publishes what `change` does to one source. */
export function publishChange(
  site: Site,
  source: Source,
  report: Report,
  change: (loader: SourceLoader, transaction: Transaction) => Promise<void>,
): Promise<Publication> {
  return withLoaders(site, report, {}, (loaders) =>
    publishing(site, loaders, report, {}, (transaction) => change(loaders.get(source) as SourceLoader, transaction)),
  );
}

/** Takes one record out of a source, if it holds it. It runs no script and applies no settings, so it needs no turn. */
export function deleteRecord(
  site: Site,
  { name }: Source,
  localId: string,
  report: Report,
): Promise<Publication | undefined> {
  return inTransaction(site.data, report.warn, (transaction) => {
    const setup = transaction.before.setup();
    const shoulder = setup.sources.find((source) => source.name === name)?.naming.shoulder ?? '';
    const sourceLoad = { name, shoulder, mappingHash: '', isConfirmed: false };
    if (localId.includes(PART) || !transaction.copies.drop(sourceLoad, localId)) return undefined;
    transaction.dates.set(name, [localId], dateNow(transaction, sourceLoad));
    reportHeldElsewhere(transaction, sourceLoad, [], report);
    return { ...commit(transaction, setup, 'this', { confirm: true }), remapped: 0 };
  });
}

/** What each source has loaded so far. A mistake in the settings is told here, before anything is downloaded. */
function loadedBefore(site: Site, loads: Load[], report: Report): Promise<[Load, Loaded][]> {
  return inTransaction(site.data, report.warn, (transaction) => {
    reconcileSources(site, transaction);
    return loads.map((load): [Load, Loaded] => {
      const { name } = load.source;
      const dates = { latest: transaction.dates.latest(name), whole: transaction.dates.ofWholeExport(name) };
      return [load, { loadState: transaction.loadState(name), dates }];
    });
  });
}

async function withLoaders(
  site: Site,
  report: Report,
  { confirm }: PublishOptions,
  work: (loaders: Loaders) => Promise<Publication>,
): Promise<Publication> {
  const loaders: Loaders = new Map();
  try {
    for (const source of site.sources)
      loaders.set(source, await SourceLoader.open(source, site.data, report, confirm === true));
    return await asOnlyPublish(site.data, () => work(loaders));
  } finally {
    for (const loader of loaders.values()) loader.close();
  }
}

function publishing(
  site: Site,
  loaders: Loaders,
  report: Report,
  options: PublishOptions,
  load: (transaction: Transaction) => Promise<void> | void,
): Promise<Publication> {
  const setup = setupOf(site, new Map([...loaders].map(([source, { mapping }]) => [source, mapping])));
  const transact = async (transaction: Transaction): Promise<Publication> => {
    reconcileSources(site, transaction);
    await load(transaction);
    let remapped = 0;
    for (const loader of loaders.values()) remapped += await loader.remap(transaction);
    for (const loader of loaders.values()) loader.reportHeldElsewhere(transaction);
    options.onLoaded?.();
    return { ...commit(transaction, setup, 'this', options, report.wholeLoads), remapped };
  };
  return whenFree(() => inTransaction(site.data, report.warn, transact));
}

/** Brings back the generation before the last publish, as a new one. */
export function revert(site: Site, report: Report, options: CommitOptions = {}): Promise<Committed> {
  return asOnlyPublish(site.data, () =>
    inTransaction(site.data, report.warn, (transaction) => {
      const earlier = transaction.revert();
      if (!earlier) throw new UserError('There is no earlier publish to go back to.');
      return commit(transaction, revertSources(earlier, transaction), 'this', { ...options, confirm: true });
    }),
  );
}
