import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { identifierKey, parseArk } from '../ark/normalise.ts';
import { PART, wholeOf } from '../ark/parts.ts';
import type { Catalogue, Entry } from '../catalogue/catalogue.ts';
import { openCatalogue } from '../catalogue/open.ts';
import { derive } from '../channels/derive.ts';
import { currentDumps, dumpsFolder, dumpsLock } from '../channels/dumps/dumps.ts';
import { EmbeddedIndex } from '../channels/search/embedded.ts';
import { indexLock, removeSnapshots } from '../channels/sparql/index-file.ts';
import { isIri } from '../rdf/iri.ts';
import type { Site } from '../site/site.ts';
import { messageOf, UserError, type Warn } from '../support/errors.ts';
import { exclusively } from '../support/lock.ts';
import { type Committed, commit, inTransaction } from './commit.ts';
import { forgetRunDetails } from './runs/run-file.ts';
import { removeStrayDownloads } from './turns.ts';

const CHECKPOINT_TRIES = 120;
/** A running server looks for a new generation several times in this. */
const SERVER_POLL_MS = 500;

export interface Withdrawal {
  successor?: string;
  erase?: boolean;
}

/** Withdraws records whatever their sources hold, until they are reinstated. */
export function withdraw(
  site: Site,
  identifiers: string[],
  { successor, erase }: Withdrawal,
  warn: Warn,
): Promise<Committed> {
  return inTransaction(site.data, warn, (transaction) => {
    const { before, register } = transaction;
    const entries = identifiers.map((identifier) => entryOf(before, identifier));
    const part = erase ? entries.find(({ localId }) => localId.includes(PART)) : undefined;
    if (part) {
      const whole = before.findLocal(part.shoulder, wholeOf(part.localId))?.iri;
      throw new UserError(`${part.iri} is a part of ${whole}, whose source record would still hold it. Erase that.`);
    }
    const heir = successor === undefined ? undefined : successorOf(site, before, successor, entries);
    for (const entry of entries) {
      register.setTakedown(
        entry,
        erase || entry.takedown === 'erased' ? 'erased' : 'withdrawn',
        heir ?? entry.successor,
      );
    }
    // A new generation clears the dumps' folder of what a crash has left there.
    if (erase) transaction.isNews = true;
    return commit(transaction, before.setup(), 'earlier', { confirm: true });
  });
}

/** A record that stays withdrawn: no source holds it, or it is `within` one that is withdrawn. */
type Absent = Entry & { within?: string };

export function reinstate(site: Site, identifiers: string[], warn: Warn): Promise<Committed & { absent: Absent[] }> {
  return inTransaction(site.data, warn, (transaction) => {
    const { before, after, register } = transaction;
    const entries = identifiers.map((identifier) => entryOf(before, identifier));
    const free = entries.find(({ takedown }) => takedown === null);
    if (free?.source) throw new UserError(`${free.iri} is not withdrawn.`);
    const whole = free && heldAbove(before, free);
    if (free && whole)
      throw new UserError(`${free.iri} is a part of ${whole.iri}, which is withdrawn. Reinstate that.`);
    if (free)
      throw new UserError(`${free.iri} was withdrawn by its source. Publish the record again to bring it back.`);
    for (const entry of entries) register.setTakedown(entry, null, null);
    const committed = commit(transaction, before.setup(), 'earlier', {});
    const absent = entries.filter(({ id }) => !after.entry(id)?.source);
    return { ...committed, absent: absent.map((entry) => ({ ...entry, within: heldAbove(after, entry)?.iri })) };
  });
}

function heldAbove(catalogue: Catalogue, entry: Entry): Entry | undefined {
  return catalogue.ancestors(entry).find(({ takedown }) => takedown);
}

function entryOf(catalogue: Catalogue, identifier: string): Entry {
  const entry = catalogue.find(identifierKey(identifier.trim()));
  if (entry) return entry;
  const example = catalogue.sample(1)[0]?.iri;
  throw new UserError(
    `No record has the identifier ${identifier}.${example ? ` This site's look like ${example}` : ''}`,
  );
}

function successorOf({ ark }: Site, catalogue: Catalogue, given: string, withdrawn: Entry[]): string {
  const isForeign = /^https?:/.test(given) && isIri(given) && parseArk(given)?.naan !== ark.naan;
  if (isForeign && URL.canParse(given) && !catalogue.find(identifierKey(given))) return given;
  const entry = entryOf(catalogue, given);
  const { iri, source } = entry;
  const needed = [entry, ...catalogue.ancestors(entry)];
  // A live record redirects nowhere, so successors never go round in a circle.
  if (!source || withdrawn.some((one) => needed.some(({ id }) => id === one.id))) {
    throw new UserError(`The successor ${iri} must be a record that stays published.`);
  }
  return iri;
}

/**
 * Removes what erased records have left in `data/`: in the derived files, in patches, in the search index, in the
 * reports of runs, and in the catalogue's free pages and log. It takes them out of a remote SPARQL store too. If it
 * is interrupted, it can be run again.
 */
export async function scrub(site: Site, catalogue: Catalogue, warn: Warn): Promise<void> {
  const { data } = site;
  try {
    // Blocks of the old dumps are reused, but not those that held the record. Failing that, they all go.
    await currentDumps(data, catalogue).catch(() => remove(dumpsFolder(data), dumpsLock(data)));
    // Time for a server to take the patch, or it would show the record until its index is built anew.
    await setTimeout(SERVER_POLL_MS);
    // Under the lock, so that no snapshot is made from the patches meanwhile.
    await exclusively(indexLock(data), async () => {
      removeSnapshots(data);
      // While the patches are still there, or it would take a full load.
      if (site.sparql.store && !site.mirrorOf)
        await (await import('../channels/sparql/remote/follow.ts')).updateLockedStore(site, catalogue);
      await scrubCatalogue(data, catalogue);
    });
    forgetRunDetails(data);
    removeStrayDownloads(data);
  } catch (error) {
    throw new UserError(
      `The record is withdrawn, but not yet erased: ${messageOf(error).replace(/\.$/, '')}. Run this again.`,
    );
  }
  await derive(site, warn);
}

function remove(folder: string, lock: string): Promise<void> {
  return exclusively(lock, async () => rmSync(folder, { recursive: true, force: true }));
}

async function scrubCatalogue(data: string, catalogue: Catalogue): Promise<void> {
  const database = openCatalogue(data);
  try {
    database.startWriting();
    database.exec('DELETE FROM patches');
    new EmbeddedIndex(database, catalogue.setup().searchFields).forgetRemoved();
    database.exec('VACUUM');
    for (let tries = 0; tries < CHECKPOINT_TRIES; tries++) {
      if (database.checkpoint(5000)) return;
      await setTimeout(100);
    }
    throw new UserError('another program keeps reading the catalogue');
  } finally {
    database.close();
  }
}
