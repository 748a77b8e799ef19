import {
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { Catalogue, type Generation } from '../../catalogue/catalogue.ts';
import { hasHadCatalogue, markAsCopy } from '../../catalogue/data-folder.ts';
import { BACKUPS, cataloguePath, copyCatalogue } from '../../catalogue/open.ts';
import { mergeDatasets, mergeRegister } from '../../catalogue/register/merge.ts';
import { IN_USE, openReplaced, originOf, savedRegisterPath, UNREADABLE } from '../../catalogue/register/saved.ts';
import { carryTitles } from '../../catalogue/register/takeover.ts';
import { purgeRemovedRecords } from '../../catalogue/scrub.ts';
import { CHANNELS } from '../../channels/channels.ts';
import { indexerOf } from '../../channels/search/indexer.ts';
import { inTransaction } from '../../publish/commit.ts';
import { incomingFolder, publishLock } from '../../publish/lock.ts';
import { SETTINGS_FILE } from '../../site/settings-file.ts';
import { messageOf, UserError, type Warn } from '../../support/errors.ts';
import { renameDurably, syncFolder } from '../../support/pending-file.ts';
import { tryLock } from '../../support/sqlite.ts';
import { fileError } from '../../support/text-file.ts';
import { CATALOGUE_ENTRY, hasDamagedUsage, restoreUsage, USAGE_ENTRY } from './backup.ts';

const DATA_ENTRIES = [CATALOGUE_ENTRY, USAGE_ENTRY];

export interface Restored {
  generation: Generation;
  replaced?: string;
  /** The time of the backup's last change. It is set if no register was found, so that later take-downs are unknown. */
  knownUntil?: string;
}

/** Restores a backup, and keeps the files that it replaces. Nothing changes until the whole backup has been read. */
export async function restore(path: string, directory: string, force: boolean, warn: Warn): Promise<Restored> {
  const data = join(directory, 'data');
  let scratch: string | undefined;
  let old: Catalogue | undefined;
  let lock: ReturnType<typeof tryLock>;
  try {
    if (mkdirSync(directory, { recursive: true })) syncFolder(dirname(directory));
    scratch = mkdtempSync(join(directory, '.pressmark-'));
    const unpacked = join(scratch, 'unpacked');
    const names = await unpackInto(path, unpacked);
    const differs = (name: string): boolean =>
      existsSync(join(directory, name)) &&
      !readFileSync(join(directory, name)).equals(readFileSync(join(unpacked, name)));
    const inTheWay = [...(existsSync(cataloguePath(data)) ? [CATALOGUE_ENTRY] : []), ...names.filter(differs)];
    if (inTheWay.length > 0 && !force) {
      throw new UserError(
        `${join(directory, inTheWay[0] as string)} is there already. Restore to a new folder with --site, or add --force.`,
      );
    }
    const wasUsed = hasHadCatalogue(data);
    const backedUp = new Catalogue(join(unpacked, 'data'));
    const { committedAt } = backedUp.generation();
    backedUp.close();
    const origin = originOf(cataloguePath(join(unpacked, 'data')));
    // `asOnlyPublish` is no use here, because it opens the catalogue, which may be lost and must not be open elsewhere.
    lock = existsSync(data) ? tryLock(publishLock(data), 1000) : undefined;
    if (existsSync(data) && !lock) throw new UserError(IN_USE);
    const ownRegister = join(scratch, 'register.sqlite');
    old = wasUsed || existsSync(cataloguePath(data)) ? openReplaced(data, ownRegister, warn) : undefined;
    const register = old ? ownRegister : keptRegister(data, origin, warn);
    const generation = await renew(join(unpacked, 'data'), join(scratch, 'data'), register, old, warn);
    const isOwnRegister = register !== undefined && originOf(register) === origin;

    // A backup that is restored outside its site's own data folder is a copy, and the original may still be running.
    if (!(old ? isOwnRegister : wasUsed)) {
      makeFolder(data);
      markAsCopy(data);
    }

    const replaced = join(directory, BACKUPS, `replaced-${Date.now()}`);
    if (hasDamagedUsage(data, warn)) inTheWay.push(USAGE_ENTRY);
    // The databases' files are moved one by one, since the data folder may be a mount point.
    const databases = inTheWay.includes(USAGE_ENTRY) ? DATA_ENTRIES : [CATALOGUE_ENTRY];
    const databaseFiles = databases.flatMap((name) => [name, `${name}-wal`, `${name}-shm`]);
    for (const name of new Set([...inTheWay, ...databaseFiles])) {
      if (existsSync(join(directory, name))) move(join(directory, name), join(replaced, name));
    }
    for (const folderOf of [incomingFolder, ...Object.values(CHANNELS).flatMap(({ folder }) => folder ?? [])]) {
      rmSync(folderOf(data), { recursive: true, force: true });
    }
    for (const name of names) move(join(unpacked, name), join(directory, name));
    move(cataloguePath(join(scratch, 'data')), cataloguePath(data));
    restoreUsage(join(unpacked, 'data'), data, warn);
    return {
      generation,
      replaced: inTheWay.length > 0 ? replaced : undefined,
      knownUntil: isOwnRegister ? undefined : (committedAt ?? undefined),
    };
  } catch (error) {
    throw error instanceof UserError ? error : fileError((error as NodeJS.ErrnoException).path ?? directory, error);
  } finally {
    old?.close();
    lock?.close();
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}

/** Unpacks a backup, and gives the names of its files outside `data/`. */
async function unpackInto(path: string, folder: string): Promise<string[]> {
  const names: string[] = [];
  const archive = extract();
  const save = async (): Promise<void> => {
    for await (const entry of archive) {
      const { name, type, mode = 0o644 } = entry.header;
      const isPlain = type === 'file' && name.split(/[/\\]/).every((part) => !/^(\.{0,2}|\w:)$/.test(part));
      if (!isPlain || (name.startsWith('data/') && !DATA_ENTRIES.includes(name))) {
        throw new UserError(`${path} is not a Pressmark backup: it holds ${name}.`);
      }
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      await pipeline(entry, createWriteStream(join(folder, name), { mode: mode & 0o777 }));
      names.push(name);
    }
  };
  try {
    await Promise.all([save(), pipeline(createReadStream(path), createGunzip(), archive)]);
  } catch (error) {
    if (error instanceof UserError) throw error;
    if ((error as NodeJS.ErrnoException).syscall) throw fileError((error as NodeJS.ErrnoException).path ?? path, error);
    throw new UserError(`${path} is damaged, or is not a backup (${messageOf(error)}). Nothing was restored.`);
  }
  const missing = [SETTINGS_FILE, CATALOGUE_ENTRY].find((name) => !names.includes(name));
  if (missing) throw new UserError(`${path} is not a Pressmark backup: it has no ${missing}.`);
  return names.filter((name) => !DATA_ENTRIES.includes(name));
}

/** Gives the path of the saved register, if it belongs to the same site as the backup. */
function keptRegister(data: string, origin: string | undefined, warn: Warn): string | undefined {
  const path = savedRegisterPath(data);
  try {
    return existsSync(path) && originOf(path) === origin ? path : undefined;
  } catch (error) {
    warn('The saved register could not be read', `${path}: ${messageOf(error)}`);
    return undefined;
  }
}

/**
 * Merges the register into the unpacked catalogue, and copies that to `data`. Every record gets a new datestamp, so
 * that harvesters fetch everything again.
 */
async function renew(
  unpacked: string,
  data: string,
  register: string | undefined,
  old: Catalogue | undefined,
  warn: Warn,
): Promise<Generation> {
  const generation = await inTransaction(unpacked, warn, (transaction) => {
    const setup = transaction.before.setup();
    const isRenumbered = register !== undefined && mergeRegister(transaction, register);
    transaction.makesGeneration = true;
    transaction.keepsRegister = false;
    const updated = transaction.updateRegister(setup, indexerOf(transaction.after, setup));
    transaction.redate();
    if (register) mergeDatasets(transaction);
    try {
      if (old) carryTitles(old, transaction.after);
    } catch (error) {
      // This can fail because only the register in the old catalogue was checked for damage.
      warn(UNREADABLE, messageOf(error));
    }
    // After this purge and the copy below, no trace is left of the records that were erased since the backup.
    purgeRemovedRecords(transaction.after);
    transaction.commit(isRenumbered ? 'nothing' : 'earlier');
    return updated.generation;
  });
  mkdirSync(data);
  copyCatalogue(cataloguePath(unpacked), cataloguePath(data));
  return generation;
}

function makeFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder));
  mkdirSync(folder, { mode: 0o770 });
  syncFolder(dirname(folder));
}

function move(from: string, to: string): void {
  makeFolder(dirname(to));
  try {
    renameDurably(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    copyFileSync(from, `${to}.partial`);
    renameDurably(`${to}.partial`, to);
    rmSync(from);
  }
}
