// The embedded index moves between memory and disk. test/disk has the slower tests of the index on disk.
import { existsSync, readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import { expect, test } from 'vitest';
import { indexFolder } from '../../src/channels/sparql/index-file.ts';
import { sparqlBase, sparqlGraph } from '../support/channels.ts';
import { outputOf, PRESSMARK, serve } from '../support/cli.ts';
import { linesOf } from '../support/graphs.ts';
import { book, collection, deletion, field } from '../support/records.ts';
import { settings, sparqlPath, TestSite } from '../support/site.ts';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const withMemory = (megabytes) => settings(`sparql: { indexMemory: ${megabytes} }`);
const endingsIn = ({ data }) => readdirSync(indexFolder(data)).map(extname).sort();

test('a served site that outgrows its memory moves to disk, takes patches there, and moves back when given more', async () => {
  const site = new TestSite(withMemory(16));
  await site.publish([book('1')]);
  const web = site.open();
  const expectOn = async ({ live, get, log }, kind, endings) => {
    await live.sparql.follow(live.catalogue.generation());
    const count = await (await get(sparqlPath('SELECT (COUNT(*) AS ?n) { ?s ?p ?o }', 'csv'))).text();
    expect([live.sparql.current.kind, count, log]).toEqual([kind, `n\r\n${site.triples().length}\r\n`, []]);
    expect(endingsIn(site)).toEqual(endings);
  };
  await expectOn(web, 'memory', ['.snapshot']);

  const authors = times(100, (i) => field('100', { a: `${i}` }));
  await site.publish(times(600, (i) => book(`${i}`, 'Title', ...authors)));
  await expectOn(web, 'disk', ['.duckdb', '.json']);
  const base = sparqlBase(web);
  await site.publish([deletion('1'), book('2')]);
  await expectOn(web, 'disk', ['.duckdb', '.duckdb', '.json']);
  expect(sparqlBase(web)).toBe(base);

  web.live.close();
  site.configure(withMemory(100));
  await expectOn(site.open(), 'memory', ['.snapshot']);
});

test('only a site on disk loads DuckDB, in any of its threads and processes', async () => {
  const site = new TestSite();
  const noted = join(site.directory, 'loaded');
  const spy = site.write(
    'spy.cjs',
    `const { dlopen } = process;
    process.dlopen = (...args) => {
      if (args[1].includes('duckdb')) require('node:fs').writeFileSync(${JSON.stringify(noted)}, '');
      return dlopen(...args);
    };`,
  );
  const options = { env: { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(spy)}` } };
  const publish = () =>
    outputOf([...PRESSMARK, 'publish', '-', '--site', site.directory], { ...options, input: collection([book('1')]) });
  await publish();
  const server = await serve(['--site', site.directory], options);
  expect(await sparqlGraph(server)).toEqual(linesOf(site.triples()));
  await server.stop();
  expect(existsSync(noted)).toBe(false);

  site.configure(withMemory(0));
  await publish();
  expect(existsSync(noted)).toBe(true);
});
