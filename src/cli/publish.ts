import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Entry } from '../catalogue/catalogue.ts';
import { derive } from '../channels/channels.ts';
import type { Report } from '../pipeline/report.ts';
import type { CommitOptions, Committed } from '../publish/commit.ts';
import type { Load } from '../publish/gather.ts';
import type { Confirmation } from '../publish/guard/guard.ts';
import { publish, revert } from '../publish/publish.ts';
import { RunRecorder } from '../publish/runs/recorder.ts';
import type { RunStart } from '../publish/runs/run-file.ts';
import { SETTINGS_FILE } from '../site/settings-file.ts';
import { findSource, isConfigured, loadSite, type Site } from '../site/site.ts';
import { UserError } from '../support/errors.ts';
import { plural } from '../support/plural.ts';
import { sayGeneration, sayPublication, sayWarnings } from './summary.ts';
import { newReport, say, withProgress } from './terminal.ts';

const MANY_RECORDS = 10_000;

interface Options {
  source?: string;
  full?: boolean;
  dryRun?: boolean;
  confirm?: boolean;
  confirmCode?: string;
  revert?: boolean;
}

export async function publishCommand(files: string[], options: Options & { site: string }): Promise<void> {
  const site = await loadOrRecord(options.site, files, options);
  if (options.revert) await revertAndTell(site, files, options);
  else await publishAndTell(site, files, options);
  if (!options.dryRun) await deriveAndTell(site);
}

export async function publishAndTell(site: Site, files: string[], options: Options): Promise<void> {
  const loads = loadsOf(site, files, options);
  try {
    const [publication, report] = await recorded(
      site,
      startOf(files, options, loads),
      options,
      (report, confirmation) =>
        withProgress([], report, (onRead, onFiles) =>
          publish(site, loads, report, {
            ...commitOptions(options),
            ...confirmation,
            onRead,
            onFiles,
            onLoaded: () => sayIndexing(report),
          }),
        ),
    );
    sayPublication(report, publication, options.dryRun ?? false);
  } catch (error) {
    if (error instanceof UserError) error.message += '\nNothing was published.';
    throw error;
  }
}

export async function deriveAndTell(site: Site): Promise<void> {
  const report = newReport();
  if (process.stderr.isTTY) say('Building the SPARQL index and the dumps.');
  await derive(site, report.warn);
  sayWarnings(report);
}

/** Indexing millions of records takes minutes, during which no progress can be shown. */
function sayIndexing({ counts, unchanged }: Report): void {
  const changed = counts.mapped - unchanged;
  if (changed >= MANY_RECORDS) say(`Indexing ${plural(changed, 'record')}.`);
}

async function revertAndTell(site: Site, files: string[], options: Options): Promise<void> {
  if (files.length > 0 || options.source || options.full) {
    throw new UserError('--revert takes no files, --source or --full. It undoes the whole of the last publish.');
  }
  const [committed, report] = await recorded(site, startOf(files, options), options, (report) =>
    revert(site, report, commitOptions(options)),
  );
  sayWarnings(report);
  sayGeneration(committed, options.dryRun);
  if (options.dryRun) return;
  say('What that publish loaded is not loaded again unless you name it or use --full.');
  say('If it followed a change to a script or the settings, undo that too, or the next publish will apply it again.');
}

/** A mistake in the settings is recorded as a failed run, since nobody may be reading the output of a nightly job. */
async function loadOrRecord(directory: string, files: string[], options: Options): Promise<Site> {
  try {
    return loadSite(directory);
  } catch (error) {
    const folders = { directory, data: resolve(directory, 'data') };
    await recorded(folders, startOf(files, options), options, () => Promise.reject(error));
    throw error;
  }
}

async function recorded<Result extends Committed>(
  site: Pick<Site, 'directory' | 'data'>,
  start: RunStart,
  { dryRun, confirm = false, confirmCode }: Options,
  work: (report: Report, confirmation: Confirmation) => Promise<Result>,
): Promise<[Result, Report]> {
  const recorder = new RunRecorder(site, say);
  const { report } = recorder;
  const run = (): Promise<Result> => work(report, recorder.confirmation(start, confirm, confirmCode));
  return [await (dryRun ? recorder.recordDryRun(start, run) : recorder.record(start, run)), report];
}

function startOf(files: string[], { revert, full = false }: Options, loads: Load[] = []): RunStart {
  const action = revert ? 'revert' : files.length > 0 ? 'files' : loads.length > 0 ? 'harvest' : 'settings';
  return { trigger: 'command', action, sources: loads.map(({ source }) => source.name), full };
}

function loadsOf(site: Site, files: string[], { source: name, full = false }: Options): Load[] {
  if (files.length === 0) {
    const sources = name ? [findSource(site, name)] : site.sources;
    return sources.filter(isConfigured).map((source) => ({ source, full }));
  }
  const folder = files.find((file) => existsSync(join(file, SETTINGS_FILE)));
  if (folder) throw new UserError(`${folder} is a site, not an export. Write --site ${folder}.`);
  const source = findSource(site, name);
  return [{ source, files, full: full || source.complete }];
}

function commitOptions({ dryRun }: Options): CommitOptions {
  const list = (change: string, { iri, label }: Entry): void => {
    process.stdout.write(`${change}\t${iri}\t${(label ?? '').replace(/[\0-\x1f\x7f-\x9f]/g, ' ')}\n`);
  };
  // A program such as `head` may close the pipe early, which is no error.
  if (dryRun) process.stdout.on('error', () => {});
  return { dryRun: dryRun ? list : undefined };
}
