import { expect, test, vi } from 'vitest';
import { BothEngines } from '../support/disk.ts';
import { atEnd } from '../support/site.ts';
import { times } from './support.ts';

// DuckDB reads a smaller table on one thread, and so always in the same order.
const TRIPLES = 260_000;
const PAGE = 20_000;

const triples = times(TRIPLES, (i) => [`urn:s${i % 1000}`, 'urn:p', `urn:o${Math.floor(i / 1000)}`]);
const both = await BothEngines.of(triples);
atEnd(() => both.close());

test('an error after many rows is thrown, and not taken for the end of the result', async () => {
  const { statements } = both.database;
  const stream = statements.stream.bind(statements);
  const failsLate = "SELECT if(range = 900000, error('Late'), NULL)::INTEGER FROM range(1000000)";
  vi.spyOn(statements, 'stream').mockImplementationOnce(() => stream(failsLate));
  await expect(both.onDisk('SELECT ?s { ?s ?p ?o }')).rejects.toThrow('before its result was complete');
});

test('the pages of a pattern have each triple once, also with changes', async () => {
  const removed = triples.filter((_, i) => i % 9001 === 0);
  await both.patch({ removed, added: removed.map(([s, p]) => [s, p, 'urn:new']) });
  for (const pattern of ['?s ?p ?o', '?s <urn:p> ?o', '?s ?p ?o FILTER EXISTS { ?s ?p [] }']) {
    const seen = new Set();
    for (let offset = 0; offset < TRIPLES; offset += PAGE) {
      const page = await both.onDisk(`SELECT * { ${pattern} } LIMIT ${PAGE} OFFSET ${offset}`);
      for (const row of page.split('\n').slice(1, -1)) seen.add(row);
    }
    expect(seen.size, pattern).toBe(TRIPLES);
  }
});
