import { describe, expect, test, vi } from 'vitest';
import { Catalogue } from '../../src/catalogue/catalogue.ts';
import { MemoryPool } from '../../src/channels/sparql/channel.ts';
import { currentIndex } from '../../src/channels/sparql/index-file.ts';
import { formOf } from '../../src/channels/sparql/query.ts';
import { startThread } from '../../src/support/threads.ts';
import { book } from '../support/records.ts';
import { atEnd, ENDLESS_QUERY, TestSite } from '../support/site.ts';

vi.mock('../../src/support/threads.ts', { spy: true });

const site = new TestSite();
await site.publish([book('1', 'a "}{"\nb\\'), book('2', '<result>\n'), book('3', '{{{')]);

async function startPool(limits) {
  const catalogue = new Catalogue(site.data);
  const index = await currentIndex(site.data, catalogue, 640);
  catalogue.close();
  const pool = new MemoryPool(index, { timeout: 50, maxResults: 1e6, memory: 64, workers: 1, queue: 8, ...limits });
  const thread = startThread.mock.results.at(-1).value;
  const ended = thread.exited.then(() => 'ended');
  atEnd(() => pool.close());
  await pool.ready;
  const run = async (text, format = 'csv', signal = undefined) =>
    Buffer.from(await pool.run({ text, base: 'http://a.org/', format }, signal)).toString();
  return { pool, run, ended };
}

const failure = (kind, message) => ({ kind, message: expect.stringMatching(message) });

test('past the time limit a query is told so, and its thread ends', async () => {
  const { run, ended } = await startPool({ timeout: 0.3 });
  await expect(run(ENDLESS_QUERY)).rejects.toMatchObject(failure('limit', /0\.3 s \(the setting sparql\.timeout\)/));
  expect(await ended).toBe('ended');
});

test('quick queries get through while runaways outnumber the threads', async () => {
  const { run, ended } = await startPool({ workers: 2 });
  const client = new AbortController();
  let settled = 0;
  const runaways = [1, 2, 3].map(() => run(ENDLESS_QUERY, 'csv', client.signal).catch(() => settled++));
  expect(await run('ASK {}')).toBe('true');
  expect(settled).toBe(0);
  client.abort();
  await Promise.all(runaways);
  expect(await ended).toBe('ended');
  expect(await run('ASK {}')).toBe('true');
});

test('a full queue is named, and empties', async () => {
  const { run } = await startPool({ queue: 1 });
  const [running, waiting, refused] = [run('ASK {}'), run('ASK {}'), run('ASK {}')];
  await expect(refused).rejects.toMatchObject(failure('unavailable', /limit of 1 .*sparql\.queue/));
  expect([await running, await waiting, await run('ASK {}')]).toEqual(['true', 'true', 'true']);
});

test('a query whose client has gone already is not run', async () => {
  const { run } = await startPool();
  await expect(run('ASK {}', 'csv', AbortSignal.abort())).rejects.toThrow('client has gone');
});

test('past the memory limit a query is told so, and the next one works', async () => {
  const { run, ended } = await startPool({ memory: 16 });
  const hungry = ENDLESS_QUERY.replace('ASK', 'SELECT *').replace('< 0', '> 0');
  await expect(run(`${hungry} ORDER BY ?f`)).rejects.toMatchObject(failure('limit', /16 MB .*sparql\.memory/));
  expect(await ended).toBe('ended');
  expect(await run('ASK { ?s ?p ?o }')).toBe('true');
});

test('a query that is nested too deeply is told so, and the next one works', async () => {
  const { run } = await startPool();
  const deep = `ASK ${'{'.repeat(20_000)}${'}'.repeat(20_000)}`;
  await expect(run(deep)).rejects.toMatchObject(failure('limit', /nesting/));
  expect(await run('ASK { ?s ?p ?o }')).toBe('true');
});

test('closing lets accepted queries finish', async () => {
  const { pool, run, ended } = await startPool();
  const answers = [run('ASK {}'), run('ASK {}')];
  pool.close();
  expect(await Promise.all(answers)).toEqual(['true', 'true']);
  expect(await ended).toBe('ended');
});

describe('the result limit', async () => {
  const { run } = await startPool({ maxResults: 3 });
  const LABELS = '?s ?p ?o FILTER isLiteral(?o)';

  test.each(['json', 'xml', 'csv', 'tsv'])('counts rows of %s, whatever their text', async (format) => {
    expect(await run(`SELECT * { ${LABELS} }`, format)).toContain('b13');
    const four = `SELECT * { { ${LABELS} } UNION {} }`;
    for (const query of [four, `${four} # end`, `${four} LIMIT 9`, `${four} VALUES ?x { 1 }`]) {
      await expect(run(query, format)).rejects.toMatchObject(failure('limit', /3 rows .*sparql\.maxResults/));
    }
    expect(await run(`${four} OFFSET 1`, format)).toContain('b1');
  });

  test('counts the triples of a graph', async () => {
    expect(await run(`CONSTRUCT { ?s ?p ?o } { ${LABELS} }`, 'turtle')).toContain('b13');
    await expect(run(`CONSTRUCT { ?s ?p ?o, 1 } { ${LABELS} }`, 'turtle')).rejects.toThrow('3 triples');
  });
});

test.each([
  ['select * {}', 'select'],
  ['# DELETE\nPREFIX select: <http://a.org/#ask> BASE <x> ASK {}', 'ask'],
  ['PREFIX:<x>DESCRIBE<y>', 'graph'],
  ['PREFIX a: <x> INSERT DATA {}', 'update'],
  ['hello', undefined],
])('the form of %j is %s', (text, form) => {
  expect(formOf(text)).toBe(form);
});
