// The channel of the dumps, and the manifest that lists them.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalogue, Generation } from '../../catalogue/catalogue.ts';
import { VERSION } from '../../support/package.ts';
import { exclusively } from '../../support/sqlite.ts';
import { inNewThread } from '../../support/threads.ts';
import { type Channel, Follower } from '../channel.ts';
import type { Segment } from './dump-file.ts';
import { DUMP_FORMATS, type LicenceCounts } from './formats.ts';

export const MANIFEST = 'manifest.json';

export interface StoredFile {
  /** The name on disk. Each version has its own, so that a download under way is not disturbed. */
  file: string;
  bytes: number;
  sha256: string;
  modifiedAt: string;
}

export interface DumpFile extends StoredFile {
  /** Where each block of the catalogue lies in the file, by a key that changes with its content. */
  blocks: Record<string, DumpBlock>;
}

export interface DumpBlock extends Omit<Segment, 'deflated'> {
  offset: number;
  length: number;
  /** The checksum of the bytes on disk. It is checked so that damage is not copied from one dump to the next. */
  deflatedCrc: number;
}

interface Dump extends StoredFile {
  /** The file name in the dump's URL. */
  name: string;
  dataset: string;
  /** The name of the dump's format. */
  title: string;
  mediaType: string;
}

export interface Manifest {
  generation: Generation;
  /** What `MAKER` was when the dumps were built. */
  maker: string;
  dumps: Dump[];
  licences: [dataset: string, counts: LicenceCounts][];
  /** Each file is listed under a key that changes with its content. */
  files: Record<string, DumpFile>;
}

export function dumpsFolder(data: string): string {
  return join(data, 'dumps');
}

export function dumpsLock(data: string): string {
  return join(data, 'dumps.lock');
}

/** Names this version of Pressmark and its dump formats, so that dumps are built again when either changes. */
export const MAKER = [VERSION, ...DUMP_FORMATS.map(({ extension }) => extension)].join(' ');

/** Reads the list of dumps. Returns nothing if a dump is missing or cut short. */
export function readManifest(data: string): Manifest | undefined {
  try {
    const manifest: Manifest = JSON.parse(readFileSync(join(dumpsFolder(data), MANIFEST), 'utf8'));
    const whole = manifest.dumps.every(({ file, bytes }) => statSync(join(dumpsFolder(data), file)).size === bytes);
    return whole ? manifest : undefined;
  } catch {
    return undefined;
  }
}

/** The dumps of the current generation, built first if need be. */
export async function currentDumps(data: string, catalogue: Catalogue): Promise<Manifest> {
  const current = (): Manifest | undefined => {
    const manifest = readManifest(data);
    const isCurrent = manifest?.generation.stamp === catalogue.generation().stamp;
    return isCurrent && manifest.maker === MAKER ? manifest : undefined;
  };
  const build = (): Promise<Manifest> =>
    inNewThread<typeof import('./worker.ts')>('channels/dumps/worker').buildDumps(data);
  return current() ?? exclusively(dumpsLock(data), async () => current() ?? build());
}

export const dumpsChannel: Channel = {
  title: 'The dumps',
  folder: dumpsFolder,
  update: ({ data }, catalogue) => currentDumps(data, catalogue),
  follower: ({ site, catalogue, log }) =>
    new Follower(
      () => currentDumps(site.data, catalogue),
      (reason) => log(`The dumps are not available: ${reason}`),
    ),
  async erase({ data }, catalogue) {
    // New dumps reuse only the blocks that did not have the record. If they cannot be built, the old ones are deleted.
    await currentDumps(data, catalogue).catch(() =>
      exclusively(dumpsLock(data), async () => rmSync(dumpsFolder(data), { recursive: true, force: true })),
    );
  },
};
