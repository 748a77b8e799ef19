// Builds the dumps of the latest generation, on a thread of its own. Unchanged blocks are copied from the last dumps.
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
import { BlockCache, DumpWriter, type Segment } from './dump-file.ts';
import { type DumpFile, dumpsFolder, MAKER, MANIFEST, type Manifest, readManifest } from './dumps.ts';
import { type DumpFormat, dumpFormatsOf, LICENCE_FORMAT, totalOf } from './formats.ts';
import { type BlockRequest, segmentsOf } from './segments.ts';

type SegmentWorker = typeof import('./segments.ts');

/** This many blocks are finished before another thread would have started. */
const FEW_BLOCKS = 4;
/** Each thread takes some 150 MB. */
const SPARE_CORES = Math.min(availableParallelism() - 1, 3);
const BLOCKS_AHEAD = 3;

/** One dump. Datasets with the same members have the same `key`, and so share a file. */
interface Plan {
  dataset: string;
  format: DumpFormat;
  key: string;
  /** The key of each block's segment. It is undefined for a block without any of the dataset's records. */
  blockKeys: (string | undefined)[];
}

export async function buildDumps(data: string): Promise<Manifest> {
  const folder = dumpsFolder(data);
  mkdirSync(folder, { recursive: true });
  return withCatalogue(data, async (catalogue) => {
    const old = readManifest(data);
    const previous = old?.maker === MAKER ? old.files : {};
    // Parquet files, and what a crash left behind, are removed first, since they may be what fills the disk.
    removeAllBut(folder, [MANIFEST, ...Object.values(previous).map(({ file }) => file)]);
    const generation = catalogue.beginRead();
    const plans = plansOf(catalogue);
    const missing = new Map(plans.filter(({ key }) => !previous[key]).map((plan) => [plan.key, plan]));
    const cache = new BlockCache(folder, Object.values(previous));
    const built = await build(data, catalogue, [...missing.values()], cache);
    const files = Object.fromEntries(plans.map(({ key }) => [key, (built.get(key) ?? previous[key]) as DumpFile]));
    const dumps = plans.map(({ dataset, key, format: { title, extension, mediaType } }) => {
      const { blocks: _, ...file } = files[key] as DumpFile;
      return { name: `${dataset}.${extension}.gz`, dataset, title, mediaType, ...file };
    });
    const licences = plans
      .filter(({ format }) => format.extension === LICENCE_FORMAT)
      .map(({ dataset, key }): Manifest['licences'][number] => {
        const blocks = Object.values((files[key] as DumpFile).blocks);
        return [dataset, totalOf(blocks.flatMap((block) => block.licences ?? []))];
      });
    const manifest: Manifest = { generation, maker: MAKER, dumps, licences, files };
    writeWhole(join(folder, MANIFEST), [Buffer.from(JSON.stringify(manifest))]);
    removeAllBut(folder, [MANIFEST, ...dumps.map(({ file }) => file)]);
    return manifest;
  });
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

async function build(
  data: string,
  catalogue: Catalogue,
  plans: Plan[],
  cache: BlockCache,
): Promise<Map<string, DumpFile>> {
  const { stamp, committedAt } = catalogue.generation();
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
      if (key) await writer.add(key, segments.get(key) as Segment);
    }
  };
  const writing: Promise<void>[] = [];
  try {
    for (const plan of plans) {
      // A dump is dated by its records' last change, so that every server writes the same bytes at any time.
      const frame = plan.format.frameAt?.(lastChangeIn(catalogue, plan.dataset));
      writers.set(plan, new DumpWriter(dumpsFolder(data), { ...plan.format, ...frame }));
    }
    for (const block of blockNumbers(catalogue)) {
      // Later blocks are serialised while earlier ones are compressed.
      const written = write(block, segmentsFor(block, plans, cache, make), writing.at(-1));
      // A failure is thrown when its turn comes.
      written.catch(() => {});
      writing.push(written);
      if (writing.length > BLOCKS_AHEAD * (1 + threads.length)) await writing.shift();
      // The threads' results arrive only when the event loop gets a turn.
      await setImmediate();
    }
    await writing.at(-1);
    const files = new Map<string, DumpFile>();
    for (const [{ key }, writer] of writers)
      files.set(key, await writer.finish(committedAt ?? new Date().toISOString()));
    return files;
  } finally {
    await Promise.allSettled(writing);
    await Promise.all(threads.map((thread) => thread.end()));
    for (const writer of writers.values()) writer.discard();
  }
}

/** Returns a block's segments by key. Unchanged ones come from the last dumps, and `make` makes the others. */
async function segmentsFor(
  block: number,
  plans: Plan[],
  cache: BlockCache,
  make: (request: BlockRequest) => Promise<Segment[]> | Segment[],
): Promise<Map<string, Segment>> {
  const segments = new Map<string, Segment>();
  const wanted = new Map<string, BlockRequest['wanted'][number]>();
  for (const { blockKeys, dataset, format } of plans) {
    const key = blockKeys[block];
    if (!key || segments.has(key) || wanted.has(key)) continue;
    const cached = cache.get(key);
    if (cached) segments.set(key, cached);
    else wanted.set(key, [dataset, format.extension]);
  }
  const made = await make({ block, wanted: [...wanted.values()] });
  for (const [index, key] of [...wanted.keys()].entries()) segments.set(key, made[index] as Segment);
  return segments;
}
