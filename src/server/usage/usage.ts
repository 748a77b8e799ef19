import { namesIn } from '../../catalogue/catalogue.ts';
import { ALL } from '../../catalogue/setup.ts';
import { messageOf } from '../../support/errors.ts';
import { sqliteCode } from '../../support/sqlite.ts';
import { type UsageChannel, type UsageCount, UsageFile } from './usage-file.ts';

const SAVE_MS = 5000;
/** How long to wait for another server's write. Requests wait too, so a busy file is left for the next time. */
const WAIT_MS = 10;
const LAST_WAIT_MS = 1000;

/** Counts requests by month, dataset and channel. It knows nothing of who made them. */
export class Usage {
  readonly #file: UsageFile;
  readonly #log: (message: string) => void;
  /** This month's latest requests, by their list of datasets, which is split only when they are saved. */
  readonly #recent = new Map<UsageChannel, Map<string, number>>();
  /** This has one entry for each row of the file, so it stays small however long saving fails. */
  readonly #unsaved = new Map<string, UsageCount>();
  #month = { name: '', start: 0, end: 0 };
  #timer: NodeJS.Timeout | undefined;
  #hasComplained = false;
  #isClosed = false;

  constructor(data: string, log: (message: string) => void) {
    this.#file = new UsageFile(data);
    this.#log = log;
  }

  /** `datasets` lists names with spaces between them. They are stored, so they must never come from a client. */
  count(channel: UsageChannel, datasets: string = ALL): void {
    const now = Date.now();
    if (now >= this.#month.end || now < this.#month.start) this.#turnMonth(now);
    const counts = this.#recent.get(channel);
    if (counts) counts.set(datasets, (counts.get(datasets) ?? 0) + 1);
    else {
      this.#recent.set(channel, new Map([[datasets, 1]]));
      this.#saveSoon();
    }
  }

  /** This never throws. What cannot be saved is kept for the next time. */
  save(): void {
    this.#gather();
    if (this.#unsaved.size === 0) return;
    try {
      this.#file.add(this.#unsaved.values(), this.#isClosed ? LAST_WAIT_MS : WAIT_MS);
      this.#unsaved.clear();
      this.#hasComplained = false;
    } catch (error) {
      if (this.#isClosed || !sqliteCode(error)?.startsWith('SQLITE_BUSY')) this.#complain(error);
      this.#saveSoon();
    }
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.save();
    this.#file.close();
  }

  #saveSoon(): void {
    if (this.#isClosed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.save();
    }, SAVE_MS).unref();
  }

  #turnMonth(now: number): void {
    this.#gather();
    const date = new Date(now);
    const first = (later: number): number => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + later);
    this.#month = { name: date.toISOString().slice(0, 7), start: first(0), end: first(1) };
  }

  #gather(): void {
    const month = this.#month.name;
    for (const [channel, counts] of this.#recent) {
      for (const [datasets, count] of counts) {
        // A withdrawn record is in no dataset.
        for (const dataset of namesIn(datasets || ALL)) {
          const key = `${month} ${dataset} ${channel}`;
          this.#unsaved.set(key, { month, dataset, channel, count: count + (this.#unsaved.get(key)?.count ?? 0) });
        }
      }
    }
    this.#recent.clear();
  }

  #complain(error: unknown): void {
    if (this.#hasComplained) return;
    this.#hasComplained = true;
    this.#log(
      `Usage counts cannot be saved in ${this.#file.path}: ${messageOf(error)}. ` +
        'Check its permissions and the free space, or move it away if it is damaged.',
    );
  }
}
