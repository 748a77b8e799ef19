import { createReadStream, openSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { type Context, Hono } from 'hono';
import parseRange from 'range-parser';
import { dumpsFolder, type Manifest, readManifest } from '../../channels/dumps/dumps.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Web } from '../context.ts';
import { licencesOf } from '../descriptions/datasets.ts';
import { isFresh, refuse, unavailable } from '../http/responses.ts';
import { allowLongPauses } from '../http/slow-readers.ts';

export function dumpRoutes({ live }: Web): Hono {
  const { data } = live.site;
  return new Hono().get('/dumps/:name', (c) => {
    try {
      return sendDump(c, live, live.dumps.current);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      // A publish has just replaced the files, or somebody has deleted them.
      const manifest = readManifest(data);
      if (!manifest) live.dumps.forget();
      return sendDump(c, live, manifest);
    }
  });
}

function sendDump(c: Context, live: LiveSite, manifest: Manifest | undefined): Response {
  const { site, catalogue, usage } = live;
  const wanted = c.req.param('name') ?? '';
  const dump = manifest?.dumps.find(({ name }) => name === wanted);
  if (!dump) {
    const dataset = wanted.split('.')[0];
    const siblings = manifest?.dumps.flatMap((one) => (one.dataset === dataset ? one.name : [])) ?? [];
    if (siblings.length > 0) refuse(404, `Its dumps are: ${siblings.join(', ')}.`);
    if (manifest && !catalogue.setup().datasets.some(({ name }) => name === dataset)) {
      refuse(404, 'There is no such dataset. /datasets lists them.');
    }
    return unavailable(c, 10, 'The dumps are not ready. /health shows their state.');
  }
  const etag = `"${dump.sha256}"`;
  if (isFresh(c, etag)) return c.body(null, 304);

  const range = requestedRange(c, dump.bytes, etag);
  const { start, end } = range ?? { start: 0, end: dump.bytes - 1 };
  const headers: Record<string, string> = {
    'Content-Type': 'application/gzip',
    'Content-Length': String(end - start + 1),
    Link: licencesOf(live, dump.dataset, manifest)
      .map((licence) => `<${asUri(licence)}>; rel="license"`)
      .join(', '),
    'Accept-Ranges': 'bytes',
    'Last-Modified': new Date(dump.modifiedAt).toUTCString(),
    ...(range && { 'Content-Range': `bytes ${start}-${end}/${dump.bytes}` }),
  };
  if (c.req.method === 'HEAD') return c.body(null, 200, headers);
  allowLongPauses(c);
  // The file is opened at once, so that the download goes on if a publish deletes it.
  const file = createReadStream('', { fd: openSync(join(dumpsFolder(site.data), dump.file), 'r'), start, end });
  // A download may take several requests, so only the one for its first byte is counted.
  if (start === 0) usage.count('dumps', dump.dataset);
  return c.body(Readable.toWeb(file) as ReadableStream, range ? 206 : 200, headers);
}

/** Escapes an IRI for a Link header, which may contain only ASCII and ends a link at the first ">". */
function asUri(iri: string): string {
  return iri.toWellFormed().replace(/[^!#-;=?-~]+/g, encodeURIComponent);
}

/** Returns the range that is asked for. As HTTP allows, several ranges or a malformed one get the whole file. */
function requestedRange(c: Context, size: number, etag: string): parseRange.Range | undefined {
  const header = c.req.header('Range');
  if (c.req.method !== 'GET' || !header?.startsWith('bytes=') || (c.req.header('If-Range') ?? etag) !== etag)
    return undefined;
  // A client that asks for more final bytes than the file has gets all of it, but the parser would refuse that.
  const fitted = header.replace(/^bytes=-(\d+)$/, (_, last) => `bytes=-${Math.min(last, size)}`);
  const ranges = parseRange(size, fitted, { combine: true });
  if (ranges === -1) {
    c.header('Content-Range', `bytes */${size}`);
    refuse(416, `The dump has ${size} bytes.`);
  }
  return ranges !== -2 && ranges.length === 1 ? ranges[0] : undefined;
}
