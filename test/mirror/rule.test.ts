// After any sequence of changes, a mirror shows on every channel what the publishing server shows. Set RUNS and SEED
// to look further.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History, SETS, stepsInPlace } from '../publish/history.ts';
import { searched, sparqlGraph } from '../support/channels.ts';
import { TestMirror } from './mirror.ts';

const RUNS = Number(process.env.RUNS ?? 2);
const WORDS = ['alder', 'birch', 'erasmus', 'series', 'NOT cedar', 'dataset:a', 'dataset:rest'];

async function textsOf(web, paths) {
  const texts = {};
  for (const path of paths) {
    const response = await web.get(path);
    const text = (await response.text()).replace(/<responseDate>.*?</, '');
    texts[path] = [response.status, response.headers.get('ETag'), text];
  }
  return texts;
}

async function shownBy(web, entries) {
  await web.live.sparql.follow(web.live.catalogue.generation());
  const shown = await textsOf(web, [
    ...entries.flatMap(({ iri }) => ['.nt', '.marcxml', '.html', '?info'].map((form) => new URL(iri).pathname + form)),
    ...SETS.map((set) => `/oai?verb=ListRecords&metadataPrefix=oai_dc&set=${set}`),
  ]);
  for (const query of WORDS) {
    const { items, ...rest } = await searched(web, query);
    shown[query] = { ...rest, items: items.sort((a, b) => a.id.localeCompare(b.id)) };
  }
  return { ...shown, sparql: await sparqlGraph(web) };
}

async function holdsAfter(sequence) {
  const history = new History();
  await history.begin();
  const { site } = history;
  const mirror = new TestMirror(site);
  expect(await mirror.pull()).toMatchObject({ isWhole: true });
  const webs = [site.open(), mirror.open()];
  const expectSame = async (read) => {
    const [ours, theirs] = await Promise.all(webs.map(read));
    expect(theirs).toEqual(ours);
  };
  // The dumps of the publishing server are older than the mirror's, and must be the same all the same.
  await webs[0].live.follow();
  for (const [index, step] of sequence.entries()) {
    await history.take(step);
    if (!step.isVisited && index < sequence.length - 1) continue;
    expect(await mirror.pull()).toMatchObject({ isWhole: false });
    expect(mirror.exportIds()).toEqual(site.exportIds());
    const entries = history.entries();
    await expectSame((web) => shownBy(web, entries));
  }
  await expectSame(async (web) => {
    await web.live.follow();
    return web.live.dumps.current.dumps.map(({ name, sha256 }) => [name, sha256]);
  });
  expect(webs.flatMap(({ log }) => log)).toEqual([]);
}

test('a mirror shows what the publishing server shows', { timeout: RUNS * 60_000 }, async () => {
  const sequences = fc.array(stepsInPlace, { minLength: 20, maxLength: 24 });
  await fc.assert(fc.asyncProperty(sequences, holdsAfter), { numRuns: RUNS, endOnFailure: true });
});
