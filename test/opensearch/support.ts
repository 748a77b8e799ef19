import { createServer } from 'node:http';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { inject } from 'vitest';
import { searchChannel } from '../../src/channels/search/channel.ts';
import { loadSite } from '../../src/site/site.ts';
import { onLoopback } from '../support/ports.ts';
import { book } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

export const SHARED = { url: inject('engine').settings.url };

/** Asks an engine directly. */
export async function call({ url }, method, path, body) {
  const headers = { 'Content-Type': 'application/json' };
  return (await fetch(url + path, { method, headers, body: body && JSON.stringify(body) })).json();
}

/** Another table, such as this with a further line, takes a new index. */
export const MODEL = 'field,propertyID,indexed\nlabel,rdfs:label,true\ncreator,dc:creator,true\n';

export const books = (count, title) => Array.from({ length: count }, (_, i) => book(`${i + 1}`, title));

/**
 * A site that reaches its engine through a relay. That notes each request in `requests`, and gives it to `meddle`,
 * which may answer in the engine's place with `[status, body]`, or with `'cut'` drop the connection.
 */
export async function relayedSite(engine = SHARED, more = '') {
  const site = new TestSite(settings(), { 'models/small.csv': MODEL });
  const relay = { requests: [], meddle: undefined };
  const server = createServer(async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await buffer(request);
    const pass = async () => {
      const type = { 'Content-Type': 'application/json' };
      const answer = await fetch(engine.url + path, { method, headers: type, body: body.length ? body : undefined });
      return [answer.status, await answer.json()];
    };
    relay.requests.push(`${method} ${path.split('?')[0]}`);
    const answer = (await relay.meddle?.({ path, headers, pass })) ?? (await pass().catch(() => 'cut'));
    if (answer === 'cut') response.destroy();
    else response.writeHead(answer[0], { 'Content-Type': 'application/json' }).end(JSON.stringify(answer[1]));
  });
  const [url, alias] = [await onLoopback(server), basename(site.directory).toLowerCase()];
  const search = `search: { url: "${url}", index: ${alias}, ${more} }`;
  site.configure(settings(search));
  return Object.assign(site, {
    relay,
    alias,
    search,
    derive: () => searchChannel.update(loadSite(site.directory)),
    indexes: async () => Object.keys(await call(engine, 'GET', `/${alias}-*/_alias`)).sort(),
  });
}

/** The total of a search, or else the status of its refusal. */
export async function totalOf(web, q) {
  const response = await web.get(`/search?${new URLSearchParams({ q })}`, 'application/json');
  return response.ok ? (await response.json()).total : `${response.status} ${response.headers.get('Retry-After')}`;
}

export const UNAVAILABLE = '503 5';

/** Only the search channel, which spares building the others. */
export const follow = ({ live }) => live.search.follow(live.catalogue.generation());

/** A channel rests for a second after an outage. */
export const SOON = { timeout: 60_000, interval: 200 };
