// Tells, without opening the catalogue, whether a data folder has had one and whether it is a copy of another folder.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Outage, UserError } from '../support/errors.ts';
import { writeWhole } from '../support/pending-file.ts';

const IDENTITY_FILE = 'folder.json';
/** These files show that there was a catalogue, as they are made after it. Formats 1 and 2 had no identity file. */
const SIGNS_OF_USE = [IDENTITY_FILE, 'runs.sqlite', 'dumps', 'sparql', 'dumps.lock', 'sparql.lock', 'search.lock'];

/** What identifies a folder. It survives a rename, a restart or a new container, but differs in a copy. */
interface Identity {
  inode: string;
  created: string;
}

export function hasHadCatalogue(data: string): boolean {
  return SIGNS_OF_USE.some((name) => existsSync(join(data, name)));
}

export function lostCatalogue(path: string): UserError {
  return new UserError(
    `${path} is missing or empty, though its folder has been in use. Starting again would publish what was withdrawn ` +
      'or erased. Put the file back, or run "pressmark restore BACKUP --force". For a new site or a mirror, move the ' +
      'whole folder away.',
  );
}

/** Writes the folder's identity to a file in it, the first time, so that a later copy can be recognised. */
export function noteIdentity(data: string): void {
  if (existsSync(join(data, IDENTITY_FILE))) return;
  const { ino, birthtimeNs } = statSync(data, { bigint: true });
  writeIdentity(data, { inode: String(ino), created: String(birthtimeNs) });
}

export function markAsCopy(data: string): void {
  writeIdentity(data, { inode: '', created: '' });
}

export function isCopy(data: string): boolean {
  const path = join(data, IDENTITY_FILE);
  if (!existsSync(path)) return false;
  const { ino, birthtimeNs, ctimeNs } = statSync(data, { bigint: true });
  try {
    const { inode, created }: Identity = JSON.parse(readFileSync(path, 'utf8'));
    // Where the system has no time of creation, Node gives that of the last change.
    return inode !== String(ino) || (created !== String(birthtimeNs) && birthtimeNs !== ctimeNs);
  } catch {
    return true;
  }
}

export function copyNotice(data: string): string {
  return (
    `${data} is a copy of a site's data, so it does not write to the remote engines. If it replaces that site, or ` +
    `has engines of its own, delete ${join(data, IDENTITY_FILE)}.`
  );
}

/** Keeps a copied folder from writing to a remote engine. It throws an `Outage`, so that a server soon tries again. */
export function refuseCopy(data: string): void {
  if (isCopy(data)) throw new Outage(copyNotice(data));
}

function writeIdentity(data: string, identity: Identity): void {
  writeWhole(join(data, IDENTITY_FILE), [Buffer.from(`${JSON.stringify(identity)}\n`)]);
}
