// A catalogue is published to, or is a mirror's, and never turns from one into the other.
import { UserError } from '../support/errors.ts';
import type { Sqlite } from '../support/sqlite.ts';
import { hasCatalogue, openCatalogue, writeIf } from './open.ts';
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
  if (!hasCatalogue(data)) return;
  const database = openCatalogue(data);
  try {
    if (isMirror(database)) throw mirrorRefusal(data);
  } finally {
    database.close();
  }
}

/** Throws unless the folder is a mirror's already, or nothing was ever published in it. */
export function claimAsMirror(data: string): void {
  const database = openCatalogue(data);
  const isUnclaimed = (): boolean => {
    if (isMirror(database)) return false;
    if (readState(database, 'publishes') === undefined) return true;
    throw new UserError(
      `${data} holds a catalogue that is published to, which a mirror would overwrite. Give the mirror a copy of ` +
        "the site's folder without data/.",
    );
  };
  try {
    writeIf(database, isUnclaimed, () => writeState(database, 'mirror', {}));
  } finally {
    database.close();
  }
}
