// What every change to a catalogue has in common, whether it loads records, reverts or withdraws.
import { join } from 'node:path';
import type { Entry, Generation } from '../catalogue/catalogue.ts';
import { refuseMirror } from '../catalogue/role.ts';
import type { Changes } from '../catalogue/settlement.ts';
import type { Setup } from '../catalogue/setup.ts';
import { isSearchStale } from '../catalogue/state.ts';
import { type Reverting, type Settled, Transaction } from '../catalogue/transaction.ts';
import { UserError, type Warn } from '../problems.ts';
import { indexerOf } from '../search/indexer.ts';
import { redoDocuments } from '../search/redo.ts';
import type { WholeLoad } from './report.ts';

const GUARDED_FROM = 100;
const GUARDED_SHARE = 0.1;

export interface Committed {
  generation: Generation;
  changes: Changes;
  /** Why a dry run would have been refused. */
  refusal?: string;
}

export interface CommitOptions {
  /** Is told each change, and then nothing is committed. */
  dryRun?(change: keyof Changes, entry: Entry): void;
  /** Goes ahead even if much of a source is withdrawn. */
  confirm?: boolean;
}

export class Unconfirmed extends UserError {}

/** Holds what is downloaded until it is loaded. */
export function incomingFolder(data: string): string {
  return join(data, 'incoming');
}

/** Runs `work` as the only publisher. Unless it commits, nothing changes. */
export async function inTransaction<Result>(
  data: string,
  warn: Warn,
  work: (transaction: Transaction) => Promise<Result> | Result,
): Promise<Result> {
  refuseMirror(data);
  const transaction = new Transaction(data, warn);
  try {
    if (isSearchStale(transaction.database)) redoDocuments(transaction.database);
    return await work(transaction);
  } catch (error) {
    throw transaction.explain(error);
  } finally {
    transaction.close();
  }
}

export function commit(
  transaction: Transaction,
  setup: Setup,
  reverting: Reverting,
  options: CommitOptions,
  _wholeLoads: WholeLoad[] = [],
): Committed {
  const { before, after } = transaction;
  const settled = transaction.settle(setup, indexerOf(transaction.database, setup));
  const { generation, changes } = settled;
  const refusal = options.confirm ? undefined : refusalOf(before.setup(), before.generation(), settled);
  if (options.dryRun) {
    for (const entry of transaction.isNews ? after.entries(generation.number) : []) {
      const old = before.entry(entry.id);
      if (entry.source) options.dryRun(old?.source ? 'changed' : 'added', entry);
      else if (old?.source) options.dryRun('withdrawn', old);
    }
    return { generation, changes, refusal };
  }
  if (refusal) throw new Unconfirmed(`${refusal} See which with --dry-run, and go ahead with --confirm.`);
  transaction.commit(reverting);
  return { generation, changes };
}

/** Finishes the upgrade of a catalogue. Any other transaction does so too. */
export function rebuildSearch(data: string, warn: Warn): Promise<Committed> {
  return inTransaction(data, warn, (transaction) => commit(transaction, transaction.before.setup(), 'earlier', {}));
}

/** Counts what was withdrawn in the end, so that it holds for every route: deletions, absence, or a script. */
function refusalOf({ sources }: Setup, { sizes }: Generation, { losses }: Settled): string | undefined {
  const reasons = sources.flatMap(({ name }) => {
    const [size, lost] = [sizes[name] ?? 0, losses.get(name) ?? 0];
    if (size < GUARDED_FROM || lost <= size * GUARDED_SHARE) return [];
    return `${lost.toLocaleString('en')} of the ${size.toLocaleString('en')} records of "${name}"`;
  });
  if (reasons.length === 0) return undefined;
  return `This would withdraw ${reasons.join(' and ')}, which is over a tenth.`;
}
