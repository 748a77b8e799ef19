import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { copyNotice, isCopy } from '../catalogue/data-folder.ts';
import { BACKUPS } from '../catalogue/open.ts';
import { backup } from '../commands/backup/backup.ts';
import { restore } from '../commands/backup/restore.ts';
import { loadSite } from '../site/site.ts';
import { UserError } from '../support/errors.ts';
import { plural } from '../support/plural.ts';
import { withFileErrors } from '../support/text-file.ts';
import { say, withWarnings } from './terminal.ts';

export async function backupCommand(file: string | undefined, options: { site: string }): Promise<void> {
  const site = loadSite(options.site);
  const folder = join(options.site, BACKUPS);
  if (!file) withFileErrors(folder, () => mkdirSync(folder, { recursive: true, mode: 0o770 }));
  const path = file ?? join(folder, `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}.tar.gz`);
  const { generation, files } = await withWarnings((warn) => backup(site, path, warn));
  say(
    `Saved generation ${generation.number}, with ${plural(generation.liveRecords, 'record')} and ${plural(files, 'file')}, as ${path}.`,
  );
}

export async function restoreCommand(file: string, options: { site: string; force?: boolean }): Promise<void> {
  const { generation, replaced, knownUntil } = await withWarnings((warn) =>
    restore(file, options.site, options.force ?? false, warn),
  );
  say(
    `Restored ${plural(generation.liveRecords, 'record')} as generation ${generation.number}. Harvesters will fetch them all again.`,
  );
  if (replaced) say(`What was there before is in ${replaced}.`);
  if (knownUntil) {
    say(
      `Take-downs are known only up to the backup, whose last change was at ${knownUntil.slice(0, 19)}Z. Repeat any later ` +
        '"pressmark withdraw" and "pressmark ids import" before you publish or serve.',
    );
  }
  say('Run "pressmark publish" to load what has come since the backup.');
  const data = join(options.site, 'data');
  if (isCopy(data) && hasRemoteEngines(options.site)) say(copyNotice(data));
}

function hasRemoteEngines(directory: string): boolean {
  try {
    const { search, sparql } = loadSite(directory);
    return !!(search ?? sparql.store);
  } catch (error) {
    // The restore has succeeded. A mistake in the settings is left for the next command to report.
    if (error instanceof UserError) return false;
    throw error;
  }
}
