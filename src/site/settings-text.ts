// pressmark.yaml as the admin page reads and replaces it.
import { hash } from 'node:crypto';
import { accessSync, chmodSync, chownSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../support/errors.ts';
import { PendingFile } from '../support/pending-file.ts';
import { fileError } from '../support/text-file.ts';
import { SETTINGS_FILE } from './site.ts';

const BOM = '\ufeff';

/** Someone else changed the file after it was read. */
export class EditConflict extends UserError {}

export interface SettingsText {
  yaml: string;
  /** A hash of the file, which shows whether someone else has edited it. */
  version: string;
  hasBom: boolean;
}

export function readSettings(directory: string): SettingsText {
  const path = join(directory, SETTINGS_FILE);
  try {
    const bytes = readFileSync(path);
    const yaml = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return { yaml, version: hash('sha256', bytes), hasBom: bytes.toString().startsWith(BOM) };
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Replaces the file whole or not at all, and only if it is still that version. */
export function replaceSettings(directory: string, { version, hasBom }: SettingsText, yaml: string): void {
  const named = join(directory, SETTINGS_FILE);
  let file: PendingFile | undefined;
  try {
    // A link stays a link, and a file that was made read-only is not got round by renaming.
    const path = realpathSync(named);
    accessSync(path, constants.W_OK);
    const { mode, uid, gid } = statSync(path);
    file = new PendingFile(path, mode & 0o777);
    file.write(Buffer.from((hasBom ? BOM : '') + yaml));
    file.flush();
    if (readSettings(directory).version !== version) throw new EditConflict(`${named} was edited meanwhile.`);
    file.commit();
    keepAccess(path, mode, uid, gid);
  } catch (error) {
    throw error instanceof UserError ? error : fileError(named, error);
  } finally {
    file?.discard();
  }
}

/** Gives the new file the old one's owner and mode, which the umask may have narrowed. */
function keepAccess(path: string, mode: number, uid: number, gid: number): void {
  try {
    chmodSync(path, mode);
    chownSync(path, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // The file is saved. Only root may give it away, and some disks have no owners.
  }
}
