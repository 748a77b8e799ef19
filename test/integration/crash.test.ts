import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DUMP_ENDINGS, dumped, harvested, searched, sparqlGraph } from '../support/channels.ts';
import { launch, launchPressmark, outputOf, PRESSMARK, pressmark, serve } from '../support/cli.ts';
import { isOnDisk } from '../support/engines.ts';
import { book, collection, field } from '../support/records.ts';
import { sparqlPath, TestSite } from '../support/site.ts';

// Set KILLS and SEED to look further.
const KILLS = Number(process.env.KILLS ?? 20);
const SEED = Number(process.env.SEED ?? 1456);
// Two blocks of the dumps, and too many triples to patch, so that each publish builds the SPARQL index anew.
const RECORDS = 520;
const CREATORS = 10;
const MODEL = {
  'models/small.csv': `field,propertyID,valueNodeType,indexed,dublinCore
    label,rdfs:label,literal,true,title
    creator,dc:creator,literal,true,creator`,
};

/** Each version adds a record, withdraws one and changes all others. */
const idsOf = (version, count = RECORDS) => Array.from({ length: count }, (_, i) => version + i);
const titlesOf = (version) =>
  idsOf(version)
    .map((id) => `v${version} n${id}`)
    .sort();
const titlesIn = (text) => (text.match(/v\d+ n\d+/g) ?? []).sort();

function exportOf(version, count = RECORDS, creators = CREATORS) {
  const names = Array.from({ length: creators }, (_, i) => field('100', { a: `Author ${i} of version ${version}` }));
  return collection(idsOf(version, count).map((id) => book(`${id}`, `v${version} n${id}`, ...names)));
}

const publishing = ({ directory }) => ['publish', '-', '--full', '--site', directory];
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

async function expectPublishes(site, version) {
  const { status, stderr } = await pressmark(publishing(site), { input: exportOf(version) });
  expect([status, stderr]).toEqual([0, expect.stringContaining(`has ${RECORDS} records`)]);
  expect(stderr).not.toContain('Warning');
  expect(filesIn(site.data).filter((path) => path.endsWith('.partial'))).toEqual([]);
}

async function firstVersion() {
  const site = new TestSite(undefined, MODEL);
  await expectPublishes(site, 0);
  return site;
}

function copyOf({ data }) {
  const copy = new TestSite(undefined, MODEL);
  cpSync(data, copy.data, { recursive: true });
  return copy;
}

/** Starts a server, and gives the one version that all its channels show. */
async function versionShownBy(site) {
  const web = await site.start();
  const graph = await sparqlGraph(web);
  const version = Number(/v(\d+) n/.exec(graph.join())[1]);
  expect(graph).toHaveLength(RECORDS * (CREATORS + 3));
  const shown = {
    sparql: graph.join(),
    search: (await searched(web, `v${version}`)).items.map(({ label }) => label).join(),
    oai: Object.values(await harvested(web, 'catalogue', 'oai_dc')).join(),
    documents: '',
  };
  for (const ending of DUMP_ENDINGS) shown[ending] = await dumped(web, `all.${ending}`);
  for (const id of idsOf(0, version + RECORDS + 1))
    shown.documents += await (await web.get(`/ark:99999/b1${id}.nt`)).text();
  for (const [channel, text] of Object.entries(shown)) expect(titlesIn(text), channel).toEqual(titlesOf(version));
  expect((await searched(web, `NOT v${version}`)).total).toBe(0);
  expect(site.read(({ database }) => database.all('PRAGMA integrity_check'))).toEqual([{ integrity_check: 'ok' }]);
  expect(web.log).toEqual([]);
  web.live.close();
  return version;
}

/** A publish's stages. Each settles when the next begins, since a time from the start would mostly hit start-up. */
function stagesOf(site, version) {
  const publish = launchPressmark(publishing(site), { input: null });
  const { stdin, stderr } = publish.child;
  const text = exportOf(version);
  const write = (part) => new Promise((resolve) => stdin.write(part, resolve));
  // Half is more than a pipe holds.
  const loading = write(text.slice(0, text.length / 2));
  const committing = loading.then(() => write(text.slice(text.length / 2))).then(() => void stdin.end());
  const deriving = new Promise((resolve) => {
    stderr.on('data', () => publish.output.stderr.includes('Generation') && resolve());
    publish.done.then(resolve);
  });
  return { publish, stages: [loading, committing, deriving, publish.done] };
}

test(`kill -9 at ${KILLS} moments leaves the old or the new generation whole, and the next publish succeeds`, async () => {
  const site = await firstVersion();
  const times = await Promise.all(stagesOf(site, 1).stages.map((stage) => stage.then(() => performance.now())));
  const shares = fc.sample(fc.noBias(fc.nat(999)), { seed: SEED, numRuns: KILLS });
  const outcomes = { old: 0, new: 0, finished: 0 };
  let last = 1;
  for (const [trial, share] of shares.entries()) {
    // The crashes pile up: each publish meets what the one before has left.
    const [version, stage] = [last + 1, [0, 1, 1, 2, 2][trial % 5]];
    const { publish, stages } = stagesOf(site, version);
    await stages[stage];
    await setTimeout(((times[stage + 1] - times[stage]) * share) / 1000);
    const { status, stderr } = await publish.stop('SIGKILL');
    expect(status, stderr).toBeOneOf([null, 0]);
    // On a copy, since a server would clear up.
    const copy = copyOf(site);
    last = await versionShownBy(copy);
    expect(stderr.includes('Generation') ? [version] : [version - 1, version]).toContain(last);
    outcomes[status === 0 ? 'finished' : last === version ? 'new' : 'old']++;
    expect((await copy.publish([book('next')])).generation.liveRecords).toBe(RECORDS + 1);
    if (trial % 12 === 1) await expectPublishes(site, ++last);
  }
  expect(await versionShownBy(site)).toBe(last);
  expect(Math.min(outcomes.old, outcomes.new)).toBeGreaterThan(0);
});

/** Ways to run a publish with little room. A tmpfs is a real full disk, where the system lets us mount one. */
const CRAMPED = {
  'a limit on the size of files': (_, room) => ['sh', '-c', `ulimit -f ${2 * room}; exec "$@"`, 'sh'],
};
const mounting = await launch(['unshare', '-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).done.catch(() => ({}));
if (mounting.status === 0) {
  CRAMPED['a full tmpfs'] = ({ data }, room) => {
    const used = filesIn(data).reduce(
      (sum, path) => sum + (statSync(path).isFile() ? Math.ceil(statSync(path).size / 4096) * 4 : 0),
      0,
    );
    // The working directory stays the folder beneath the mount, which takes what is left in the end.
    const script = `cd "$0" && mount -t tmpfs -o size=${used + room}k none "$0" && cp -a . "$0" || exit 9
      "$@"; status=$?; rm -rf ./* && cp -a "$0/." . && exit $status`;
    return ['unshare', '-rm', 'sh', '-c', script, data];
  };
}

// Each file of an index on disk is smaller than the catalogue. test/disk/damage.test.ts fills the disk during its build.
test.skipIf(isOnDisk()).each(Object.entries(CRAMPED))(
  '%s leaves a generation whole, and the next publish succeeds',
  async (_, cramped) => {
    const first = await firstVersion();
    const outcomes = new Set();
    // More room each time, until the catalogue fits. What is derived from it needs megabytes more.
    for (const kilobytes of [4, 800, 2000, 2600, 3400, 4400]) {
      const site = copyOf(first);
      const command = [...cramped(site, kilobytes), ...PRESSMARK];
      const { status, stderr } = await pressmark(publishing(site), { command, input: exportOf(1) });
      const [shown] = await Promise.all([versionShownBy(copyOf(site)), expectPublishes(site, 2)]);
      expect([status, stderr]).toEqual([shown === 1 ? 0 : 1, expect.not.stringMatching(/^\s+at /m)]);
      if (status === 1) expect(stderr).toMatch(/catalogue\.sqlite.*free space.*Nothing was published/s);
      outcomes.add(status === 1 ? 'refused' : stderr.includes('could not be built') ? 'not derived' : 'done');
      if (status === 0) break;
    }
    expect([...outcomes]).toEqual(expect.arrayContaining(['refused', 'not derived']));
  },
);

test('under load during small and large publishes, no request fails or sees a mixture', async () => {
  const site = await firstVersion();
  const server = await serve(['--site', site.directory]);
  const text = async (path) => {
    const response = await server.get(path);
    const body = await response.text();
    expect([path, response.status, response.ok || body]).toEqual([path, 200, true]);
    return body;
  };
  const CHANNELS = {
    ark: () => text('/ark:99999/b1100.ttl'),
    sparql: () => text(sparqlPath('SELECT ?l { ?s <http://www.w3.org/2000/01/rdf-schema#label> ?l }', 'csv')),
    search: async () => JSON.stringify(await searched(server, 'dataset:all')),
    async oai() {
      expect(await text('/oai?verb=ListRecords&metadataPrefix=oai_dc')).toContain('</ListRecords>');
      return text('/oai?verb=GetRecord&metadataPrefix=oai_dc&identifier=ark:99999/b1100');
    },
    dumps: () => dumped(server, 'all.nt'),
  };
  const versionsIn = (answer) => [...new Set(answer.match(/v\d+(?= n)/g))];
  let isOver = false;
  const clients = Object.entries(CHANNELS).flatMap(([name, ask]) =>
    [1, 2].map(async () => {
      let count = 0;
      for (; !isOver && count < 3000; count++) {
        expect(versionsIn(await ask()), name).toHaveLength(1);
        await setTimeout(30);
      }
      return count;
    }),
  );
  const run = (args, input) => outputOf([...PRESSMARK, ...args, '--site', site.directory], { input });
  const changes = async () => {
    for (const id of [1, 2, 3]) await run(['publish', '-'], collection([book(`${id}`, `v0 n${id} changed`)]));
    await run(['publish', '-', '--full'], exportOf(1));
    await run(['publish', '-', '--full'], exportOf(2, 5500, 1));
    await run(['publish', '--revert']);
    await run(['withdraw', 'ark:99999/b1200', '--erase']);
    await run(['publish', '-', '--full'], exportOf(3));
    for (const ask of Object.values(CHANNELS)) {
      await expect.poll(async () => versionsIn(await ask()), { timeout: 60_000 }).toEqual(['v3']);
    }
  };
  const [, ...counts] = await Promise.all([
    changes().finally(() => {
      isOver = true;
    }),
    ...clients,
  ]);
  expect(Math.min(...counts)).toBeGreaterThan(10);
  expect(server.output.stderr).not.toContain('not available');
});
