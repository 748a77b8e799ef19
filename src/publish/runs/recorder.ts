import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Catalogue } from '../../catalogue/catalogue.ts';
import { erasedRecords } from '../../catalogue/history.ts';
import { cataloguePath } from '../../catalogue/open.ts';
import { quoted, Report } from '../../pipeline/report.ts';
import { SETTINGS_FILE } from '../../site/settings-file.ts';
import type { Site } from '../../site/site.ts';
import { messageOf } from '../../support/errors.ts';
import { withoutSecrets } from '../../support/secrets.ts';
import { type Committed, Unconfirmed } from '../commit.ts';
import type { Comparison } from '../guard/comparison.ts';
import type { Confirmation } from '../guard/guard.ts';
import {
  forgetShown,
  type RunDetails,
  type RunStart,
  type RunSummary,
  readShown,
  saveRun,
  saveShown,
} from './run-file.ts';

const MAX_SKIPS = 100;
const MAX_WARNINGS = 50;
const MAX_PROPERTIES = 200;
const MAX_LENGTH = 1000;

type Folders = Pick<Site, 'directory' | 'data'>;
type Done = Committed & { remapped?: number };

/** Saves the report of one publish, however it ends. A failure to save it is a warning, and never fails the publish. */
export class RunRecorder {
  readonly report: Report;
  /** The run's number, once it is recorded. */
  id: number | undefined;
  readonly #site: Folders;
  readonly #say: (message: string) => void;
  readonly #skips: string[] = [];

  constructor(site: Folders, say: (message: string) => void) {
    this.#site = site;
    this.#say = say;
    this.report = new Report((message) => {
      // The scripts' log is left out: it may show private fields, of a record that it does not name.
      if (message.startsWith('Skipped ') && this.#skips.length < MAX_SKIPS) this.#skips.push(message);
      say(message);
    });
  }

  /** Builds the confirmation for a run. One without a code is limited to the figures that the user saw last. */
  confirmation(start: RunStart, confirm: boolean, code: string | undefined): Confirmation {
    if (code !== undefined) return { confirm: true, code };
    try {
      return { confirm, shown: confirm ? readShown(this.#site.data, start) : undefined };
    } catch (error) {
      // What was shown is unknown, so only a code can confirm a loss.
      this.#say(`Warning: earlier refusals could not be read. ${messageOf(error)}`);
      return { confirm, shown: {} };
    }
  }

  async record<Result extends Done>(start: RunStart, work: () => Promise<Result>): Promise<Result> {
    const began = new Date();
    try {
      const done = await work();
      this.report.merge({ warnings: done.unusedSettings, log: [] });
      this.#save(start, began, done);
      return done;
    } catch (error) {
      this.#save(start, began, undefined, error);
      throw error;
    }
  }

  /** Runs a dry run, and saves only its figures, for a confirmation that may follow. */
  async recordDryRun<Result extends Done>(start: RunStart, work: () => Promise<Result>): Promise<Result> {
    const done = await work();
    this.report.merge({ warnings: done.unusedSettings, log: [] });
    if (start.action !== 'revert') this.#write((data) => saveShown(data, start, done.figures));
    return done;
  }

  #save(start: RunStart, began: Date, done: Done | undefined, error?: unknown): void {
    const refused = error instanceof Unconfirmed ? error : undefined;
    this.#write((data) => {
      const summary = summaryOf(start, began, this.report, done, refused);
      const message = done ? undefined : (refused?.refusal.message ?? messageOf(error));
      this.id = saveRun(data, summary, this.#details(message, (done ?? refused?.effect)?.comparison));
      // A single record or a revert cannot be confirmed, and says nothing about a load that was refused.
      if (['put', 'delete', 'revert'].includes(start.action)) return;
      if (refused) saveShown(data, start, refused.effect.figures);
      if (done) forgetShown(data, start, Object.keys(done.figures).length > 0);
    });
  }

  #write(write: (data: string) => void): void {
    const { data } = this.#site;
    // A site whose first publish never began is left as it was.
    if (!existsSync(cataloguePath(data))) return;
    try {
      write(data);
    } catch (error) {
      this.#say(`Warning: this run was not recorded. ${messageOf(error)}`);
    }
  }

  #details(error: string | undefined, comparison: Comparison | undefined): RunDetails {
    const [secrets, erased] = [secretsOf(this.#site), erasedMentions(this.#site)];
    const isKept = (message: string): boolean => !erased.some((mention) => message.includes(mention));
    // A reader warns before a record's identifier is known, so the value that it quotes may be an erased record's.
    const unquoted = (example: string): string =>
      erased.length > 0 && !/ \(id .+\)$/.test(example) ? example.replace(/^"(?:[^"\\]|\\.)*" in /, '') : example;
    const clean = (message: string): string => {
      // With a space after it, a quoted value at the end is not taken for the start of a secret.
      const text = withoutSecrets(`${message} `, secrets).trimEnd();
      return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH).toWellFormed()}…` : text;
    };
    return {
      error: error && isKept(error) ? clean(error) : undefined,
      comparison: comparison && {
        ...comparison,
        properties: comparison.properties.slice(0, MAX_PROPERTIES).map((property) => ({
          ...property,
          examples: property.examples
            .filter(({ record }) => isKept(record))
            .map(({ record, before, after }) => ({ record, before: clean(before), after: clean(after) })),
        })),
      },
      skips: this.#skips.filter(isKept).map(clean),
      warnings: [...this.report.warnings]
        .sort(([, a], [, b]) => b.count - a.count)
        .slice(0, MAX_WARNINGS)
        .map(([kind, { count, examples }]) => ({
          kind: clean(kind),
          count,
          examples: examples.filter(isKept).map(unquoted).map(clean),
        })),
    };
  }
}

function summaryOf(
  start: RunStart,
  began: Date,
  report: Report,
  done: Done | undefined,
  refused: Unconfirmed | undefined,
): RunSummary {
  const { counts, read, unchanged, notices, knownFiles, supersededFiles, heldElsewhere, keptAbsent, warnings } = report;
  const otherCounts = { unchanged, notices, knownFiles, supersededFiles, heldElsewhere };
  // A change of settings alone makes a generation too.
  const isChanged = done && Date.parse(done.generation.committedAt ?? '') >= began.getTime();
  return {
    ...start,
    startedAt: began.toISOString(),
    seconds: (Date.now() - began.getTime()) / 1000,
    outcome: done ? (isChanged ? 'changed' : 'unchanged') : refused ? 'unconfirmed' : 'failed',
    counts: { ...counts, read, ...otherCounts, remapped: done?.remapped ?? 0 },
    keptAbsent,
    code: refused?.refusal.code,
    warningCount: [...warnings.values()].reduce((sum, { count }) => sum + count, 0),
    published: done && { ...done.changes, generation: done.generation.number },
  };
}

/** Finds the site's secrets in the text of its settings file, which works even when the settings have a mistake. */
function secretsOf({ directory }: Folders): string[] {
  const path = join(directory, SETTINGS_FILE);
  const names = existsSync(path) ? (readFileSync(path, 'utf8').match(/(?<=\benv:)\w+/g) ?? []) : [];
  return names.map((name) => process.env[name]?.trim() ?? '');
}

/** Lists the phrases by which a message would name an erased record, which a source may still have under any number. */
function erasedMentions({ data }: Folders): string[] {
  const catalogue = new Catalogue(data);
  try {
    return erasedRecords(catalogue)
      .flatMap(({ id }) => catalogue.entry(id) ?? [])
      .flatMap(({ localId, formerId }) => [localId, formerId ?? localId])
      .flatMap((id) => [`(id ${id})`, `(id ${quoted(id)})`]);
  } finally {
    catalogue.close();
  }
}
