// Not by fetch, which gives up after five minutes: work on a whole graph can take longer.
import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';

export interface Posting {
  headers: Record<string, string>;
  body: string | Uint8Array;
  /** How long the server may be silent. */
  seconds: number;
  maxBytes: number;
}

export interface Received {
  status: number;
  headers: IncomingHttpHeaders;
  /** Absent if it passed `maxBytes`. */
  body?: Buffer;
}

/** Follows no redirect. The request must be one that can be repeated. */
export async function post(url: URL, posting: Posting): Promise<Received> {
  const { headers, body, seconds, maxBytes } = posting;
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, { method: 'POST', headers });
  request.setTimeout(seconds * 1000, () => request.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' })));
  let response: IncomingMessage;
  try {
    response = await new Promise((resolve, reject) => request.on('response', resolve).on('error', reject).end(body));
  } catch (error) {
    // The server had closed a connection that we kept.
    if (request.reusedSocket && (error as NodeJS.ErrnoException).code !== 'ETIMEDOUT') return post(url, posting);
    throw error;
  }
  const head = { status: response.statusCode ?? 0, headers: response.headers };
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response) {
    bytes += chunk.length;
    if (bytes > maxBytes) return head;
    chunks.push(chunk);
  }
  return { ...head, body: Buffer.concat(chunks) };
}
