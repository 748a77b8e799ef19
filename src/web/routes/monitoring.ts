import { type Context, Hono } from 'hono';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { ChannelState } from '../../channels/channel.ts';
import type { LiveSite } from '../../server/live-site.ts';

/** What is logged of a request. It has no client address and no query, which would show who looks for what. */
export interface LoggedRequest {
  time: string;
  method: string;
  path: string;
  status: number;
  ms: number;
}

const CHANNEL =
  /^\/(ark(?=:|%3a)|(?:records|sparql|fragments|queries|stories|reconcile|oai|search|headings|datasets|dumps|sources)(?=\/|$))/i;

/** Returns the routes `/health` and `/metrics`, and a function that counts and logs each request. */
export function monitoring(
  live: LiveSite,
  log?: (request: LoggedRequest) => void,
): { observe(method: string, path: string, status: number, ms: number): void; routes: Hono } {
  const registry = registryOf(live);
  const registers = [registry];
  // Requests are counted by "channel status" in a plain map, because the library hashes the labels at every call.
  const requests = new Map<string, number>();
  new Counter({
    name: 'pressmark_requests_total',
    help: 'Requests answered',
    labelNames: ['channel', 'status'],
    registers,
    collect() {
      for (const [key, count] of requests) this.labels(...key.split(' ')).inc(count);
      requests.clear();
    },
  });
  const durations = new Histogram({
    name: 'pressmark_request_duration_seconds',
    help: 'Time until the answer begins',
    labelNames: ['channel'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30],
    registers,
  });
  const observe = (method: string, path: string, status: number, ms: number): void => {
    const channel = CHANNEL.exec(path)?.[1]?.toLowerCase() ?? 'other';
    const key = `${channel} ${status}`;
    requests.set(key, (requests.get(key) ?? 0) + 1);
    durations.observe({ channel }, ms / 1000);
    log?.({ time: timeNow(), method, path, status, ms: Math.round(ms * 10) / 10 });
  };
  const routes = new Hono()
    .get('/health', (c) => health(c, live))
    .get('/metrics', async (c) =>
      c.body(await registry.metrics(), 200, { 'Content-Type': registry.contentType, 'Cache-Control': 'no-store' }),
    );
  return { observe, routes };
}

let clock = { ms: 0, text: '' };

/** Gives the time for the log. Dozens of requests share a millisecond, so its text is made once. */
function timeNow(): string {
  const ms = Date.now();
  if (ms !== clock.ms) clock = { ms, text: new Date(ms).toISOString() };
  return clock.text;
}

function channelsOf(live: LiveSite): Record<string, ChannelState> {
  const generation = live.catalogue.generation();
  // Records, OAI-PMH and the embedded search read the catalogue itself, so they are never behind.
  const direct: ChannelState = { state: 'ready', generation: generation.number };
  const embedded: ChannelState = live.catalogue.setup().isSearchRemote ? { state: 'failed', generation: null } : direct;
  const followed = [...live.followers].map(([name, follower]) => [name, follower.state(generation)]);
  return { records: direct, search: embedded, oai: direct, ...Object.fromEntries(followed) };
}

function health(c: Context, live: LiveSite): Response {
  const [generation, channels] = live.catalogue.consistently(
    () => [live.catalogue.generation(), channelsOf(live)] as const,
  );
  const some = (state: string): boolean => Object.values(channels).some((channel) => channel.state === state);
  const status = some('starting') ? 'starting' : some('failed') ? 'degraded' : 'ok';
  const body = { status, generation: generation.number, records: generation.liveRecords, channels };
  return c.json(body, status === 'starting' ? 503 : 200, { 'Cache-Control': 'no-store' });
}

function registryOf(live: LiveSite): Registry {
  const { catalogue, jobs } = live;
  const registry = new Registry();
  const gauge = (name: string, help: string, label: string | undefined, values: () => [string, number][]): Gauge =>
    new Gauge({
      name,
      help,
      labelNames: label ? [label] : [],
      registers: [registry],
      collect() {
        this.reset();
        for (const [key, value] of values()) this.set(label ? { [label]: key } : {}, value);
      },
    });
  const seconds = (time: string | null | undefined): number => (time ? Date.parse(time) / 1000 : 0);

  gauge('pressmark_records', 'Live records', 'dataset', () => {
    const { sizes } = catalogue.generation();
    return catalogue.setup().datasets.map(({ name }) => [name, sizes[name] ?? 0]);
  });
  gauge('pressmark_generation', 'The generation that a channel shows, or -1 for none', 'channel', () =>
    Object.entries(channelsOf(live)).map(([name, { generation }]) => [name, generation ?? -1]),
  );
  gauge('pressmark_generation_timestamp_seconds', 'When the latest generation was made', undefined, () => [
    ['', seconds(catalogue.generation().committedAt)],
  ]);
  gauge('pressmark_harvest_success_timestamp_seconds', 'When this server last loaded a source', 'source', () =>
    [...jobs.harvests].map(([name, { lastSuccessAt }]) => [name, seconds(lastSuccessAt)]),
  );
  gauge('process_resident_memory_bytes', 'Resident memory', undefined, () => [['', process.memoryUsage.rss()]]);
  new Counter({
    name: 'pressmark_harvests_total',
    help: 'Loads that this server has started',
    labelNames: ['source', 'outcome'],
    registers: [registry],
    collect() {
      this.reset();
      for (const [source, { successes, failures }] of jobs.harvests) {
        this.inc({ source, outcome: 'success' }, successes);
        this.inc({ source, outcome: 'failure' }, failures);
      }
    },
  });
  return registry;
}
