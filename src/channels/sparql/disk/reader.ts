// Reads blocks of records for a build of the index on disk, as a thread of that build.
import { sparqlEntriesOf } from '../../../catalogue/blocks.ts';
import { Catalogue } from '../../../catalogue/catalogue.ts';
import type { Triple } from '../../../rdf/terms.ts';
import { transfer } from '../../../support/thread-messages.ts';
import { type Batch, batchOf } from './batch.ts';

let own: Catalogue;

export function setUp({ data, stamp }: { data: string; stamp: string }): void {
  own = new Catalogue(data);
  if (own.beginRead().stamp === stamp) return;
  own.close();
  throw new Error('A later generation has been published.');
}

export function tearDown(): void {
  own.close();
}

export function readBlocks(blocks: number[]): Batch {
  const batch = batchOfBlocks(own, blocks);
  return transfer(batch, [batch.triples.buffer]);
}

export function batchOfBlocks(catalogue: Catalogue, blocks: number[]): Batch {
  function* records(): Generator<Triple[]> {
    for (const block of blocks) for (const entry of sparqlEntriesOf(catalogue, block)) yield catalogue.triples(entry);
  }
  return batchOf(records());
}
