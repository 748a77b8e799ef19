// An OAI-PMH harvester. Pages go to disk first, so that a list that breaks off has changed nothing.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { SaxesParser } from 'saxes';
import { datestamp } from '../formats/oai.ts';
import type { Source } from '../site/site.ts';
import { failure, TemporaryFailure, withRetries } from '../support/http.ts';
import { type Remote, withoutSecrets } from '../support/secrets.ts';
import { download } from './downloads.ts';
import type { NamedFile } from './files.ts';

const MAX_STARTS = 4;
const MAX_PAGES = 1_000_000;
const EDGE_BYTES = 64 * 1024;
const SECOND_MS = 1000;
const DAY_MS = 86_400_000;

export interface Harvest {
  pages: NamedFile[];
  /** The repository's own time when the list began, from which the next harvest goes on. */
  responseDate: string;
}

interface Reply {
  head: string;
  hasList: boolean;
  responseDate: string;
  error?: { code: string; text: string };
  token?: string;
}

/** Harvests what has changed since an earlier harvest's `responseDate`, or else everything, into a folder. */
export async function harvest(
  remote: Remote,
  { metadataPrefix, set }: NonNullable<Source['oai']>,
  since: string | undefined,
  folder: string,
): Promise<Harvest> {
  const from = since && (await fromOf(remote, since, join(folder, 'identify.xml')));
  const first = { metadataPrefix, ...(set && { set }), ...(from && { from }) };
  for (let starts = 0; starts < MAX_STARTS; starts++) {
    const whole = await list(remote, first, folder);
    if (whole) return whole;
  }
  throw failure(remote, `its resumption tokens expired before the end of the list, ${MAX_STARTS} times in a row`);
}

/** Fetches every page of a list. It gives nothing if a token expires, because the list must then be started again. */
async function list(remote: Remote, first: Record<string, string>, folder: string): Promise<Harvest | undefined> {
  const pages: NamedFile[] = [];
  const tokens = new Set<string>();
  let responseDate: string | undefined;
  for (let request = first; pages.length < MAX_PAGES; ) {
    const number = pages.length + 1;
    const name = `${remote.shownAs}, page ${number}`;
    const page = { path: join(folder, `${number}.xml`), name, secrets: remote.secrets };
    const { error, token, ...reply } = await ask(remote, { verb: 'ListRecords', ...request }, page.path);
    responseDate ??= reply.responseDate;
    if (error?.code === 'badResumptionToken' && request !== first) return undefined;
    // A token promises more records. FOLIO reports its own failures in the middle of a list as noRecordsMatch.
    const isEmptyList = error?.code === 'noRecordsMatch' && request === first;
    if (error && !isEmptyList) throw failure(remote, `it answered ${error.code}: ${error.text}`);
    // If this answer were taken for the end of the list, the remaining records would seem absent.
    if (!error && !reply.hasList) throw failure(remote, 'its answer has neither a list of records nor an error');
    if (!error) pages.push(page);
    if (error || !token) return { pages, responseDate };
    if (tokens.size === tokens.add(token).size)
      throw failure(remote, 'it repeats a resumption token, and would never end');
    request = { resumptionToken: token };
  }
  throw failure(remote, `its list is over the limit of ${MAX_PAGES} pages`);
}

/** Gives `from`: one second or day before `since`, as records may have changed later in that second or day. */
async function fromOf(remote: Remote, since: string, path: string): Promise<string> {
  const { head } = await ask(remote, { verb: 'Identify' }, path);
  const hasSeconds = elementIn(head, 'granularity')?.text.includes('hh');
  const time = new Date(Date.parse(since) - (hasSeconds ? SECOND_MS : DAY_MS)).toISOString();
  return hasSeconds ? datestamp(time) : time.slice(0, 10);
}

function ask(remote: Remote, request: Record<string, string>, path: string): Promise<Reply> {
  const url = new URL(remote.url);
  // People paste the address of a request.
  if (url.searchParams.has('verb')) {
    for (const name of ['verb', 'metadataPrefix', 'set', 'from', 'until']) url.searchParams.delete(name);
  }
  for (const [name, value] of Object.entries(request)) url.searchParams.set(name, value);
  return withRetries(remote, async () => {
    await download(remote, url, path, { accepts: mayBeOaiError });
    return readReply(remote, path);
  });
}

/** Whether an HTTP error may carry an OAI error such as noRecordsMatch, as some do against the protocol. */
function mayBeOaiError({ status, headers }: Response): boolean {
  return [400, 404, 422].includes(status) && /^(text|application)\/xml\b/i.test(headers.get('Content-Type') ?? '');
}

/** Reads only the start and end of a page, so that a broken record between them does not fail the harvest. */
function readReply(remote: Remote, path: string): Reply {
  const [head, tail] = edgesOf(path);
  const start = head.split(/<(?:[\w.-]+:)?ListRecords[\s/>]/, 1)[0] as string;
  if (head !== '' && !/<(?:[\w.-]+:)?OAI-PMH[\s>]/.test(start)) {
    throw failure(remote, `its answer is not OAI-PMH. It begins ${JSON.stringify(head.slice(0, 60))}`);
  }
  const end = /<\/(?:[\w.-]+:)?OAI-PMH\s*>/.exec(tail);
  if (!end) throw new TemporaryFailure('the answer is cut short');
  const date = elementIn(start, 'responseDate')?.text ?? '';
  // The protocol's times are in UTC, with or without the Z.
  const time = Date.parse(/T[\d:.]+$/.test(date) ? `${date}Z` : date);
  if (Number.isNaN(time)) throw failure(remote, 'its answer has no responseDate, so changes could be missed');
  const error = elementIn(start, 'error');
  const afterRecords = tail.split(/<\/(?:[\w.-]+:)?record\s*>/).at(-1) as string;
  return {
    head,
    hasList: start !== head,
    responseDate: new Date(time).toISOString(),
    error: error && {
      code: error.attributes.code ?? 'an error',
      text: withoutSecrets(error.text, remote.secrets).slice(0, 300),
    },
    token: elementIn(afterRecords, 'resumptionToken')?.text,
  };
}

function edgesOf(path: string): [head: string, tail: string] {
  const file = openSync(path, 'r');
  try {
    const read = (position: number): string => {
      const bytes = Buffer.alloc(EDGE_BYTES);
      return bytes.toString('utf8', 0, readSync(file, bytes, 0, EDGE_BYTES, position));
    };
    return [read(0), read(Math.max(0, fstatSync(file).size - EDGE_BYTES))];
  } finally {
    closeSync(file);
  }
}

function elementIn(xml: string, name: string): { text: string; attributes: Record<string, string> } | undefined {
  const element = new RegExp(`<((?:[\\w.-]+:)?${name})(?:\\s[^>]*?)?(?:/>|>.*?</\\1\\s*>)`, 's').exec(xml)?.[0];
  if (!element) return undefined;
  const found = { text: '', attributes: {} };
  const parser = new SaxesParser({ xmlns: false } as const);
  parser.on('error', () => {});
  parser.on('opentag', ({ attributes }) => Object.assign(found.attributes, attributes));
  for (const event of ['text', 'cdata'] as const) {
    parser.on(event, (text) => {
      found.text += text;
    });
  }
  parser.write(element).close();
  return { ...found, text: found.text.trim() };
}
