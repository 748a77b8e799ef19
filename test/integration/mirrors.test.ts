import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { TOKEN } from '../mirror/mirror.ts';
import { Harvester, searched, sparqlGraph } from '../support/channels.ts';
import { launchPressmark, pressmark, serve } from '../support/cli.ts';
import { freePort, onLoopback } from '../support/ports.ts';
import { book } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const YAML = settings('token: env:TOKEN\nmirrorToken: env:MIRROR_TOKEN');
const MODEL = {
  'models/small.csv': 'field,propertyID,propertyLabel,valueNodeType,indexed\nlabel,rdfs:label,Label,literal,true\n',
};
const env = { ...process.env, MIRROR_TOKEN: TOKEN };
const books = (title) => Array.from({ length: 450 }, (_, i) => book(`${i}`, `${title} ${i}`));
const soon = (check) => vi.waitFor(check, { timeout: 20_000, interval: 100 });

/** The network between the two servers. It is down without a `target`, and with `stalls` holds back a feed's end. */
async function network() {
  const link = { target: undefined, stalls: false, refused: 0 };
  link.server = createServer(async ({ url, headers: { authorization } }, response) => {
    if (!link.target) {
      link.refused++;
      return response.destroy();
    }
    const answer = await fetch(link.target + url, { headers: { authorization } });
    const body = Buffer.from(await answer.arrayBuffer());
    response.writeHead(answer.status, { 'Content-Type': answer.headers.get('Content-Type') });
    if (!link.stalls || url === '/feed/position') return response.end(body);
    response.write(body.subarray(0, -5), () => setTimeout(() => link.server.emit('stalled'), 300));
  });
  link.url = await onLoopback(link.server);
  return link;
}

test('a mirror follows a publishing server through changes, a kill and an outage', async () => {
  const [site, copy, link, port] = [new TestSite(YAML, MODEL), new TestSite(YAML), await network(), await freePort()];
  await site.publish(books('First'));
  const args = ['serve', '--site', copy.directory, '--mirror', link.url, '--port', `${port}`];
  let running = launchPressmark(args, { env });
  const request = (path, init) => fetch(`http://127.0.0.1:${port}${path}`, init);
  const mirror = { get: (path, accept) => request(path, { headers: accept ? { Accept: accept } : {} }) };
  const publisher = await serve(['--site', site.directory], { env: { ...env, TOKEN: 'the-token-for-changes' } });

  await soon(() => expect(link.refused).toBeGreaterThan(0));
  expect((await mirror.get('/ark:99999/b11')).status).toBe(503);
  expect(await (await mirror.get('/health')).json()).toEqual({ status: 'starting' });
  link.target = publisher.url;
  await soon(async () => expect((await mirror.get('/health')).status).toBe(200));
  const headers = { Authorization: `Bearer ${TOKEN}` };
  for (const path of ['/admin', '/sources/catalogue', '/feed']) {
    expect((await request(path, { headers })).status).toBe(404);
  }

  link.stalls = true;
  await Promise.all([once(link.server, 'stalled'), site.publish(books('Second'))]);
  await running.stop('SIGKILL');
  Object.assign(link, { target: undefined, stalls: false, refused: 0 });
  running = launchPressmark(args, { env });
  await soon(() => expect(link.refused).toBeGreaterThan(1));
  await soon(async () => expect((await searched(mirror, 'first')).total).toBe(450));
  expect((await mirror.get('/health/mirror')).status).toBe(503);

  link.target = publisher.url;
  await site.withdraw('ark:99999/b17');
  await soon(async () => {
    for (const server of [publisher, mirror]) {
      const { channels } = await (await server.get('/health')).json();
      expect(Object.values(channels).map(({ generation }) => generation)).toEqual([3, 3, 3, 3, 3]);
    }
  });
  expect(running.output.stderr.match(/Cannot follow|In step/g)).toEqual(['Cannot follow', 'In step']);
  expect((await searched(mirror, 'second')).total).toBe(449);
  expect(await sparqlGraph(mirror)).toEqual(await sparqlGraph(publisher));
  const tagOf = async (server) => (await server.get('/dumps/all.dc.xml.gz')).headers.get('ETag');
  expect(await tagOf(mirror)).toBe(await tagOf(publisher));

  let turn = 0;
  const balancer = { get: (path) => [publisher, mirror][turn++ % 2].get(path) };
  const [alternating, direct] = [new Harvester(), new Harvester()];
  expect(await alternating.visit(balancer)).toEqual(await direct.visit(publisher));
  expect([turn, alternating.records]).toEqual([3, direct.records]);

  await running.stop();
  const backup = join(site.directory, 'site.tar.gz');
  await pressmark(['backup', backup, '--site', site.directory]);
  expect((await pressmark(['restore', backup, '--force', '--site', copy.directory])).stderr).toMatch(/a mirror's copy/);
});
