// Makes some of the dumps' segments on another core.
import { Catalogue } from '../../catalogue/catalogue.ts';
import { transfer } from '../../support/thread-messages.ts';
import { type DumpFormat, dumpFormatsOf } from './formats.ts';
import type { Segment } from './gzip.ts';
import { type BlockRequest, segmentsOf } from './segments.ts';

let catalogue: Catalogue;
let formats: DumpFormat[];

/** Fails if the latest generation is no longer the one with this stamp. The thread is then given no work. */
export function setUp({ data, stamp }: { data: string; stamp: string }): void {
  catalogue = new Catalogue(data);
  if (catalogue.beginRead().stamp !== stamp) {
    tearDown();
    throw new Error('Another generation has been published.');
  }
  formats = dumpFormatsOf(catalogue);
}

export async function makeSegments(request: BlockRequest): Promise<Segment[]> {
  const segments = await segmentsOf(catalogue, formats, request);
  // Each segment is the start of a larger buffer, which a message would copy whole.
  const trimmed = segments.map((segment) => ({ ...segment, deflated: new Uint8Array(segment.deflated) }));
  return transfer(
    trimmed,
    trimmed.map(({ deflated }) => deflated.buffer),
  );
}

/** A connection that stayed open would keep the catalogue's write-ahead log from being emptied. */
export function tearDown(): void {
  catalogue.close();
}
