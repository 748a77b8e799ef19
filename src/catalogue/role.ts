// A catalogue belongs either to a publishing site or to a mirror, and never changes from one to the other.
import { UserError } from '../support/errors.ts';
import type { Sqlite } from '../support/sqlite.ts';
import { hasCatalogue, withDatabase, writeIf } from './open.ts';
import { readState, writeState } from './state.ts';

export function isMirror(database: Sqlite): boolean {
  return readState(database, 'mirror') !== undefined;
}

export function mirrorRefusal(data: string): UserError {
  return new UserError(
    `${data} holds a mirror's copy, which has no source records and is only for "pressmark serve --mirror URL". ` +
      'Do this on the publishing server, or move the folder away to make a site of its own here.',
  );
}

export function refuseMirror(data: string): void {
  if (hasCatalogue(data) && withDatabase(data, isMirror)) throw mirrorRefusal(data);
}

/** Makes a catalogue a mirror's. It throws if anything was ever published in it. */
export function claimAsMirror(data: string): void {
  const isUnclaimed = (database: Sqlite): boolean => {
    if (isMirror(database)) return false;
    if (readState(database, 'publishes') === undefined) return true;
    throw new UserError(
      `${data} holds a catalogue that is published to, which a mirror would overwrite. Give the mirror a copy of ` +
        "the site's folder without data/.",
    );
  };
  withDatabase(data, (database) => writeIf(database, isUnclaimed, () => writeState(database, 'mirror', {})));
}
