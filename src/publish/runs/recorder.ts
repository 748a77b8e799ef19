import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Catalogue } from '../../catalogue/catalogue.ts';
import { cataloguePath } from '../../catalogue/open.ts';
import { messageOf } from '../../problems.ts';
import { withoutSecrets } from '../../site/secrets.ts';
import { SETTINGS_FILE, type Site } from '../../site/site.ts';
import { type Committed, Unconfirmed } from '../commit.ts';
import { quoted, Report } from '../report.ts';
import type { RunDetails, RunStart, RunSummary } from './run.ts';
import { saveRun } from './run-file.ts';

const MAX_SKIPS = 100;
const MAX_WARNINGS = 50;
const MAX_LENGTH = 1000;

type Folders = Pick<Site, 'directory' | 'data'>;
type Done = Committed & { remapped?: number };

/** Keeps the report of one publish, however it ends. Trouble with that is said, and never fails the publish. */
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

  async record<Result extends Done>(start: RunStart, work: () => Promise<Result>): Promise<Result> {
    const began = new Date();
    try {
      const done = await work();
      this.#save(start, began, done);
      return done;
    } catch (error) {
      this.#save(start, began, undefined, error);
      throw error;
    }
  }

  #save(start: RunStart, began: Date, done: Done | undefined, error?: unknown): void {
    const { data } = this.#site;
    // A site whose first publish never began is left as it was.
    if (!existsSync(cataloguePath(data))) return;
    try {
      const summary = summaryOf(start, began, this.report, done, error);
      this.id = saveRun(data, summary, this.#details(done ? undefined : messageOf(error)));
    } catch (trouble) {
      this.#say(`Warning: this run was not recorded. ${messageOf(trouble)}`);
    }
  }

  #details(error: string | undefined): RunDetails {
    const [secrets, erased] = [secretsOf(this.#site), erasedMarks(this.#site)];
    const isKept = (message: string): boolean => !erased.some((mark) => message.includes(mark));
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

function summaryOf(start: RunStart, began: Date, report: Report, done: Done | undefined, error: unknown): RunSummary {
  const { counts, read, unchanged, notices, knownFiles, warnings } = report;
  // A change of settings alone makes a generation too.
  const isNews = done && Date.parse(done.generation.committedAt ?? '') >= began.getTime();
  return {
    ...start,
    startedAt: began.toISOString(),
    seconds: (Date.now() - began.getTime()) / 1000,
    outcome: done ? (isNews ? 'changed' : 'unchanged') : error instanceof Unconfirmed ? 'unconfirmed' : 'failed',
    counts: { ...counts, read, unchanged, notices, knownFiles, remapped: done?.remapped ?? 0 },
    warningCount: [...warnings.values()].reduce((sum, { count }) => sum + count, 0),
    published: done && { ...done.changes, generation: done.generation.number },
  };
}

/** From the file's text, which holds every kind of source, and can be read when the settings have a mistake. */
function secretsOf({ directory }: Folders): string[] {
  const path = join(directory, SETTINGS_FILE);
  const names = existsSync(path) ? (readFileSync(path, 'utf8').match(/(?<=\benv:)\w+/g) ?? []) : [];
  return names.map((name) => process.env[name]?.trim() ?? '');
}

/** How messages name the erased records, which their sources may still hold, under a former number too. */
function erasedMarks({ data }: Folders): string[] {
  const catalogue = new Catalogue(data);
  try {
    return catalogue.database
      .all<{ id: string; formerId: string | null }>(
        "SELECT local_id AS id, former_id AS formerId FROM records WHERE hold NOT NULL AND hold = 'erased'",
      )
      .flatMap(({ id, formerId }) => [id, formerId ?? id])
      .flatMap((id) => [`(id ${id})`, `(id ${quoted(id)})`]);
  } finally {
    catalogue.close();
  }
}
