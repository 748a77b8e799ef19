import {
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { identifierKey } from '../../ark/normalise.ts';
import { Catalogue, type Entry, type Generation, namesIn } from '../../catalogue/catalogue.ts';
import { BACKUPS, cataloguePath, copyCatalogue, openCatalogue } from '../../catalogue/open.ts';
import { addPastDatasets, enter, SET_ASIDE } from '../../catalogue/renumbering.ts';
import { isMirror, mirrorRefusal } from '../../catalogue/role.ts';
import { type Sqlite, sqliteCode } from '../../catalogue/sqlite.ts';
import type { Transaction } from '../../catalogue/transaction.ts';
import { messageOf, UserError, type Warn } from '../../problems.ts';
import { EmbeddedIndex } from '../../search/embedded.ts';
import { indexerOf } from '../../search/indexer.ts';
import { SETTINGS_FILE } from '../../site/site.ts';
import { indexFolder } from '../../sparql/index-file.ts';
import { fileError } from '../../text-file.ts';
import { incomingFolder, inTransaction } from '../commit.ts';
import { dumpsFolder } from '../dumps/dumps.ts';
import { CATALOGUE_ENTRY } from './backup.ts';
import { hasDamagedUsage, restoreUsage, USAGE_ENTRY } from './usage.ts';

const DATA_ENTRIES = [CATALOGUE_ENTRY, USAGE_ENTRY];

/** Nothing in the site's folder changes until the backup has been read whole. What it replaces is kept. */
export async function restore(
  path: string,
  directory: string,
  force: boolean,
  warn: Warn,
): Promise<{ generation: Generation; replaced?: string }> {
  const data = join(directory, 'data');
  let scratch: string | undefined;
  let old: Sqlite | undefined;
  try {
    mkdirSync(directory, { recursive: true });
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
    old = existsSync(cataloguePath(data)) ? takeAlone(data, warn) : undefined;
    if (old && isMirror(old)) throw mirrorRefusal(data);
    const generation = await renew(join(unpacked, 'data'), join(scratch, 'data'), old && new Catalogue(old), warn);

    const replaced = join(directory, BACKUPS, `replaced-${Date.now()}`);
    if (hasDamagedUsage(data, warn)) inTheWay.push(USAGE_ENTRY);
    // Their files one by one, since the folder may be a mount point.
    const databases = inTheWay.includes(USAGE_ENTRY) ? DATA_ENTRIES : [CATALOGUE_ENTRY];
    const databaseFiles = databases.flatMap((name) => [name, `${name}-wal`, `${name}-shm`]);
    for (const name of new Set([...inTheWay, ...databaseFiles])) {
      if (existsSync(join(directory, name))) move(join(directory, name), join(replaced, name));
    }
    for (const folderOf of [indexFolder, dumpsFolder, incomingFolder]) {
      rmSync(folderOf(data), { recursive: true, force: true });
    }
    for (const name of names) move(join(unpacked, name), join(directory, name));
    move(cataloguePath(join(scratch, 'data')), cataloguePath(data));
    restoreUsage(join(unpacked, 'data'), data, warn);
    return { generation, replaced: inTheWay.length > 0 ? replaced : undefined };
  } catch (error) {
    throw error instanceof UserError ? error : fileError((error as NodeJS.ErrnoException).path ?? directory, error);
  } finally {
    old?.close();
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}

/** Gives the names of the files, those in `data/` aside. */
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

/** Opens the catalogue that is to be replaced, so that no other program can. One that is damaged gives nothing. */
function takeAlone(data: string, warn: Warn): Sqlite | undefined {
  let database: Sqlite | undefined;
  try {
    database = openCatalogue(data);
    database.exec('PRAGMA busy_timeout = 1000; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    if (database.all<{ quick_check: string }>('PRAGMA quick_check(1)')[0]?.quick_check === 'ok') return database;
    throw new UserError(`${cataloguePath(data)} is damaged.`);
  } catch (error) {
    database?.close();
    if (sqliteCode(error) === 'SQLITE_BUSY')
      throw new UserError('The site is in use. Stop "pressmark serve" and any publish first.');
    warn('What was withdrawn or added since the backup could not be read', messageOf(error));
    return undefined;
  }
}

/** Makes the backup's generation the newest, so that harvesters fetch everything again. */
async function renew(unpacked: string, data: string, old: Catalogue | undefined, warn: Warn): Promise<Generation> {
  const generation = await inTransaction(unpacked, warn, (transaction) => {
    const setup = transaction.before.setup();
    if (old) carryOver(old, transaction, warn);
    transaction.isNews = true;
    const settled = transaction.settle(setup, indexerOf(transaction.database, setup));
    transaction.redate();
    if (old) carryOverSets(old, transaction);
    // Nothing is left of what was erased since the backup, once this is copied.
    transaction.database.exec('DELETE FROM patches');
    if (setup.sources.length > 0) new EmbeddedIndex(transaction.database, setup.searchFields).forgetRemoved();
    transaction.commit('earlier');
    return settled.generation;
  });
  mkdirSync(data);
  copyCatalogue(cataloguePath(unpacked), cataloguePath(data));
  return generation;
}

/** What the public has seen since the backup stays known: its ARKs are never reused, and its withdrawals hold. */
function carryOver(old: Catalogue, transaction: Transaction, warn: Warn): void {
  const { after, register } = transaction;
  for (const entry of old.entries()) {
    const key = identifierKey(entry.iri);
    const restored = after.find(key);
    if (!restored) {
      const isTaken = after.findLocal(entry.shoulder, entry.localId) !== undefined;
      enter(transaction, { ...entry, localId: isTaken ? SET_ASIDE + key : entry.localId, pinned: true });
      continue;
    }
    if (entry.formerId !== null && entry.localId !== restored.localId) {
      warn('A record was renumbered after the backup. Run "pressmark ids import" again before you publish', entry.iri);
    }
    if (entry.hold || restored.hold) register.hold(restored, entry.hold, entry.successor);
  }
}

/** Only after settling can the entries that were carried over be read. */
function carryOverSets(old: Catalogue, transaction: Transaction): void {
  for (const { iri, datasets, pastDatasets } of old.entries()) {
    const restored = transaction.after.find(identifierKey(iri)) as Entry;
    addPastDatasets(transaction, restored, [...namesIn(datasets), ...namesIn(pastDatasets)]);
  }
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o770 });
  try {
    renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    copyFileSync(from, `${to}.partial`);
    renameSync(`${to}.partial`, to);
    rmSync(from);
  }
}
