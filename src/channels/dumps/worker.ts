// Builds the dumps of the latest generation, on a thread of its own. Only changed segments are made and written.
import { mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { blockNumbers, versionsOf } from '../../catalogue/blocks.ts';
import { type Catalogue, withCatalogue } from '../../catalogue/catalogue.ts';
import { digestOf } from '../../catalogue/content.ts';
import { lastChangeIn } from '../../catalogue/listing.ts';
import { ALL } from '../../catalogue/setup.ts';
import { removeAllBut, writeWhole } from '../../support/pending-file.ts';
import { startThread, type Thread } from '../../support/threads.ts';
import { type DumpFile, DumpWriter, type Segment } from './dump-file.ts';
import { dumpsFolder, MAKER, MANIFEST, type Manifest, readManifest } from './dumps.ts';
import { type DumpFormat, dumpFormatsOf, LICENCE_FORMAT } from './formats.ts';
import { readSegmentIndex, SEGMENT_INDEX, SegmentFile, type SegmentIndex } from './segment-file.ts';
import { type BlockRequest, segmentsOf } from './segments.ts';

type SegmentWorker = typeof import('./segments.ts');

/** This many blocks are finished before another thread would have started. */
const FEW_BLOCKS = 10;
/** Each thread takes some 150 MB. */
const SPARE_CORES = Math.min(availableParallelism() - 1, 3);
const BLOCKS_AHEAD = 3;
/** When more than this share of the file is outdated segments, the others are copied to a new file. */
const MAX_OUTDATED = 0.2;

/** One dump. Datasets with the same members have the same `key`, and so share a file. */
interface Plan {
  dataset: string;
  format: DumpFormat;
  key: string;
  /** The key of each block's segment. It is undefined for a block without any of the dataset's records. */
  blockKeys: (string | undefined)[];
}

export async function buildDumps(data: string, { inNewFile = false } = {}): Promise<Manifest> {
  const folder = dumpsFolder(data);
  mkdirSync(folder, { recursive: true });
  return withCatalogue(data, async (catalogue) => {
    const found = readManifest(data);
    const index = found?.maker === MAKER ? readSegmentIndex(folder, found.stored) : undefined;
    const old = index && found;
    // Parquet files, and what a crash left behind, are removed first, since they may be what fills the disk.
    removeAllBut(folder, old ? [MANIFEST, SEGMENT_INDEX, old.stored.file] : []);
    const generation = catalogue.beginRead();
    const plans = plansOf(catalogue);
    const keepsFile = old && index && !inNewFile && outdatedShare(index, plans) <= MAX_OUTDATED;
    const source = new SegmentFile(folder, index);
    let target = source;
    let manifest: Manifest;
    try {
      if (old && !keepsFile) target = new SegmentFile(folder);
      const kept = keepsFile ? old.files : {};
      const missing = new Map(plans.filter(({ key }) => !kept[key]).map((plan) => [plan.key, plan]));
      const writers = await build(data, catalogue, [...missing.values()], source, target);
      const now = generation.committedAt ?? new Date().toISOString();
      const files: Manifest['files'] = {};
      for (const { key } of plans) {
        files[key] ??= writers.get(key)?.finish(old?.files[key]?.modifiedAt ?? now) ?? (kept[key] as DumpFile);
      }
      const stored = target.commit(Object.values(files).flatMap(({ spans }) => spans));
      manifest = { generation, maker: MAKER, ...listOf(plans, files), files, stored };
    } finally {
      for (const file of new Set([target, source])) file.close();
    }
    writeWhole(join(folder, MANIFEST), [Buffer.from(JSON.stringify(manifest))]);
    removeAllBut(folder, [MANIFEST, SEGMENT_INDEX, manifest.stored.file]);
    return manifest;
  });
}

function listOf(plans: Plan[], files: Manifest['files']): Pick<Manifest, 'dumps' | 'licences'> {
  const list: ReturnType<typeof listOf> = { dumps: [], licences: [] };
  for (const { dataset, key, format } of plans) {
    const { title, extension, mediaType } = format;
    const { spans: _, licences, ...file } = files[key] as DumpFile;
    list.dumps.push({ name: `${dataset}.${extension}.gz`, dataset, title, mediaType, key, ...file });
    if (extension === LICENCE_FORMAT) list.licences.push([dataset, licences]);
  }
  return list;
}

function outdatedShare({ bytes, segments }: SegmentIndex, plans: Plan[]): number {
  let inUse = 0;
  for (const key of new Set(plans.flatMap(({ blockKeys }) => blockKeys)))
    inUse += segments.get(key ?? '')?.span[1] ?? 0;
  return 1 - inUse / bytes;
}

function plansOf(catalogue: Catalogue): Plan[] {
  const versions = blockNumbers(catalogue).map((block) => versionsOf(catalogue, block));
  const formats = dumpFormatsOf(catalogue);
  const names = new Set([ALL, ...catalogue.setup().datasets.map(({ name }) => name)]);
  return [...names].flatMap((dataset) =>
    formats.map((format) => {
      const style = digestOf(`${format.extension} ${format.style}`).slice(0, 8);
      const blockKeys = versions.map((version) => version.get(dataset)?.concat(style));
      return { dataset, format, blockKeys, key: digestOf(style + blockKeys.join('')) };
    }),
  );
}

/** Gives each plan's writer, by key, with all its segments added. Those that `source` has are not made again. */
async function build(
  data: string,
  catalogue: Catalogue,
  plans: Plan[],
  source: SegmentFile,
  target: SegmentFile,
): Promise<Map<string, DumpWriter>> {
  const { stamp } = catalogue.generation();
  const formats = dumpFormatsOf(catalogue);
  const writers = new Map<Plan, DumpWriter>();
  const threads: Thread<SegmentWorker>[] = [];
  let made = 0;
  const make = (request: BlockRequest): Promise<Segment[]> | Segment[] => {
    if (request.wanted.length === 0) return [];
    made++;
    while (made > FEW_BLOCKS && threads.length < SPARE_CORES)
      threads.push(startThread<SegmentWorker>('channels/dumps/segments', { data, stamp }));
    return (
      threads.find((thread) => thread.hasRoom(BLOCKS_AHEAD))?.call.makeSegments(request) ??
      segmentsOf(catalogue, formats, request)
    );
  };
  const write = async (block: number, coming: Promise<Map<string, Segment>>, before?: Promise<void>): Promise<void> => {
    const [segments] = await Promise.all([coming, before]);
    for (const [{ blockKeys }, writer] of writers) {
      const key = blockKeys[block];
      if (key) writer.add(key, segments.get(key) as Segment);
    }
  };
  const writing: Promise<void>[] = [];
  try {
    for (const plan of plans) {
      // A dump is dated by its records' last change, so that every server writes the same bytes at any time.
      const frame = plan.format.frameAt?.(lastChangeIn(catalogue, plan.dataset));
      writers.set(plan, new DumpWriter({ ...plan.format, ...frame }, (key, segment) => target.put(key, segment)));
    }
    for (const block of blockNumbers(catalogue)) {
      // Later blocks are made while other threads are still at earlier ones.
      const written = write(block, segmentsFor(block, plans, source, make), writing.at(-1));
      // A failure is thrown when its turn comes.
      written.catch(() => {});
      writing.push(written);
      if (writing.length > BLOCKS_AHEAD * (1 + threads.length)) await writing.shift();
      // The threads' results arrive only when the event loop gets a turn.
      await setImmediate();
    }
    await writing.at(-1);
    return new Map([...writers].map(([{ key }, writer]) => [key, writer]));
  } finally {
    await Promise.allSettled(writing);
    await Promise.all(threads.map((thread) => thread.end()));
  }
}

/** Returns a block's segments by key. Unchanged ones come from the last dumps, and `make` makes the others. */
async function segmentsFor(
  block: number,
  plans: Plan[],
  source: SegmentFile,
  make: (request: BlockRequest) => Promise<Segment[]> | Segment[],
): Promise<Map<string, Segment>> {
  const segments = new Map<string, Segment>();
  const wanted = new Map<string, BlockRequest['wanted'][number]>();
  for (const { blockKeys, dataset, format } of plans) {
    const key = blockKeys[block];
    if (!key || segments.has(key) || wanted.has(key)) continue;
    const stored = source.get(key);
    if (stored) segments.set(key, stored);
    else wanted.set(key, [dataset, format.extension]);
  }
  const made = await make({ block, wanted: [...wanted.values()] });
  for (const [index, key] of [...wanted.keys()].entries()) segments.set(key, made[index] as Segment);
  return segments;
}
