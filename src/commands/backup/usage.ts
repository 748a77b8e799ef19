// Usage counts cannot be rebuilt, so backups carry them. Trouble with them never stops a backup or a restore.

import { copyCatalogue } from '../../catalogue/open.ts';
import { readUsage, UsageFile, usagePath } from '../../server/usage.ts';
import { messageOf, type Warn } from '../../support/errors.ts';

export const USAGE_ENTRY = 'data/usage.sqlite';

/** Copies the counts to `scratch`, and gives the entry for the archive if there are any. */
export function copyUsage(data: string, scratch: string, warn: Warn): [name: string, path: string][] {
  try {
    if (readUsage(data).length === 0) return [];
    copyCatalogue(usagePath(data), usagePath(scratch));
    return [[USAGE_ENTRY, usagePath(scratch)]];
  } catch (error) {
    warn('The usage counts were left out', messageOf(error));
    return [];
  }
}

export function hasDamagedUsage(data: string, warn: Warn): boolean {
  try {
    readUsage(data);
    return false;
  } catch (error) {
    warn('The usage counts since the backup could not be read', messageOf(error));
    return true;
  }
}

/** Restores the backup's counts, and keeps any that the site has raised since. */
export function restoreUsage(unpacked: string, data: string, warn: Warn): void {
  const file = new UsageFile(data);
  try {
    const counts = readUsage(unpacked);
    if (counts.length > 0) file.raiseTo(counts);
  } catch (error) {
    warn('The usage counts were not restored', messageOf(error));
  } finally {
    file.close();
  }
}
