import { liveEntriesOf } from '../../catalogue/blocks.ts';
import { type Catalogue, namesIn } from '../../catalogue/catalogue.ts';
import { ShownRecord } from '../shown-record.ts';
import { BlockText } from './block-text.ts';
import { COUNTED, type DumpFormat } from './formats.ts';
import { compress, type Segment } from './gzip.ts';
import { type LicenceCounts, licencesIn, totalOf } from './licences.ts';

/** What is wanted of one block: a dataset's members there, in the format with this extension. */
export interface Order {
  block: number;
  wanted: [dataset: string, extension: string][];
}

/** Each record is read once and written once in each format, however many datasets it is in. */
export function segmentsOf(catalogue: Catalogue, formats: DumpFormat[], { block, wanted }: Order): Promise<Segment[]> {
  const members = new Map(wanted.map(([dataset]): [string, number[]] => [dataset, []]));
  const used = formats.filter((format) => wanted.some(([, extension]) => extension === format.extension));
  const texts = new Map(used.map(({ extension, separator }) => [extension, new BlockText(separator)]));
  const licences = new Map<number, LicenceCounts>();
  for (const entry of liveEntriesOf(catalogue, block)) {
    const names = namesIn(entry.datasets).filter((name) => members.has(name));
    if (names.length === 0) continue;
    for (const name of names) members.get(name)?.push(entry.id);
    const record = new ShownRecord(catalogue, entry);
    for (const format of used) texts.get(format.extension)?.add(entry.id, format.write(record));
    if (texts.has(COUNTED)) licences.set(entry.id, licencesIn(record));
  }
  return Promise.all(
    wanted.map(async ([dataset, extension]) => {
      const records = members.get(dataset) ?? [];
      const segment = await compress(texts.get(extension)?.of(records) ?? '');
      if (extension === COUNTED) segment.licences = totalOf(records.flatMap((id) => licences.get(id) ?? []));
      return segment;
    }),
  );
}
