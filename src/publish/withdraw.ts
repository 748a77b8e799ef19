// Take-downs: withdrawing records by hand, reinstating them, and removing the traces of erased ones.
import { identifierKey, parseArk } from '../ark/normalise.ts';
import { PART, wholeOf } from '../ark/parts.ts';
import type { Catalogue, Entry } from '../catalogue/catalogue.ts';
import { scrubCatalogue } from '../catalogue/scrub.ts';
import type { Channel } from '../channels/channel.ts';
import { CHANNELS, derive } from '../channels/channels.ts';
import { isIri } from '../rdf/iri.ts';
import type { Site } from '../site/site.ts';
import { messageOf, UserError, type Warn } from '../support/errors.ts';
import { exclusively } from '../support/sqlite.ts';
import { type Committed, commit, inTransaction } from './commit.ts';
import { removeStrayDownloads } from './lock.ts';
import { forgetRunDetails } from './runs/run-file.ts';

export interface Withdrawal {
  successor?: string;
  erase?: boolean;
}

/** Takes records down until they are reinstated, whatever their sources say. */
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
    const successorIri = successor === undefined ? undefined : successorOf(site, before, successor, entries);
    for (const entry of entries) {
      register.setTakedown(
        entry,
        erase || entry.takedown === 'erased' ? 'erased' : 'withdrawn',
        successorIri ?? entry.successor,
      );
    }
    // An erasure always makes a generation, because that clears any files that a crash left in the dumps' folder.
    if (erase) transaction.makesGeneration = true;
    return commit(transaction, before.setup(), 'earlier', { confirm: true });
  });
}

/** A reinstated record that stays withdrawn, because no source has it or it is `within` one that is taken down. */
type Absent = Entry & { within?: string };

export function reinstate(site: Site, identifiers: string[], warn: Warn): Promise<Committed & { absent: Absent[] }> {
  return inTransaction(site.data, warn, (transaction) => {
    const { before, after, register } = transaction;
    const entries = identifiers.map((identifier) => entryOf(before, identifier));
    const other = entries.find(({ takedown }) => takedown === null);
    if (other?.source) throw new UserError(`${other.iri} is not withdrawn.`);
    const whole = other && takenDownAncestor(before, other);
    if (other && whole)
      throw new UserError(`${other.iri} is a part of ${whole.iri}, which is withdrawn. Reinstate that.`);
    if (other)
      throw new UserError(`${other.iri} was withdrawn by its source. Publish the record again to bring it back.`);
    for (const entry of entries) register.setTakedown(entry, null, null);
    const committed = commit(transaction, before.setup(), 'earlier', {});
    const absent = entries.filter(({ id }) => !after.entry(id)?.source);
    return {
      ...committed,
      absent: absent.map((entry) => ({ ...entry, within: takenDownAncestor(after, entry)?.iri })),
    };
  });
}

function takenDownAncestor(catalogue: Catalogue, entry: Entry): Entry | undefined {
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
 * Removes what erased records have left in the channels, in the catalogue's file and in the reports of runs. If it is
 * interrupted, it can be run again.
 */
export async function scrub(site: Site, catalogue: Catalogue, warn: Warn): Promise<void> {
  const { data } = site;
  let unfinished: string | undefined;
  // This recurses so that each channel's lock is kept until the catalogue, which comes last, has been scrubbed.
  const eraseFrom = async ([channel, ...others]: Channel[]): Promise<void> => {
    if (!channel) return scrubCatalogue(data);
    const erase = async (): Promise<void> => {
      unfinished = (await channel.erase(site, catalogue)) ?? unfinished;
      await eraseFrom(others);
    };
    await (channel.eraseLock ? exclusively(channel.eraseLock(data), erase) : erase());
  };
  try {
    await eraseFrom(Object.values(CHANNELS));
    forgetRunDetails(data);
    removeStrayDownloads(data);
  } catch (error) {
    throw new UserError(
      `The record is withdrawn, but not yet erased: ${messageOf(error).replace(/\.$/, '')}. Run this again.`,
    );
  }
  await derive(site, warn);
  if (unfinished) throw new UserError(`Erased from ${data}, but not yet from ${unfinished} Run this again.`);
}
