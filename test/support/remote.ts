import { createServer } from 'node:http';
import { onLoopback } from './ports.ts';

/**
 * A server on a free loopback port. `answer` takes `{ url, query, headers }` and gives a body, or
 * `{ status, headers, body, cut }`. With `cut`, the connection breaks halfway through the body.
 */
export async function mockServer(answer) {
  const mock = { answer, requests: [] };
  const server = createServer(async ({ url, headers }, response) => {
    const request = { url, query: Object.fromEntries(new URL(url, mock.url).searchParams), headers };
    mock.requests.push(request);
    const given = await mock.answer(request);
    const { status = 200, body = '', cut, ...reply } = typeof given === 'string' ? { body: given } : given;
    const bytes = Buffer.from(body);
    response.writeHead(status, { ...reply.headers, 'Content-Length': bytes.length });
    if (cut) response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
    else response.end(bytes);
  });
  mock.url = await onLoopback(server);
  return mock;
}

export const BUSY = { status: 503, headers: { 'Retry-After': '0' } };

export const oaiResponse = (content, date = '2024-05-02T10:00:00Z') =>
  `<?xml version="1.0"?>\n<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><responseDate>${date}</responseDate>` +
  `<request>urn:repository</request>${content}</OAI-PMH>`;

export const oaiError = (code, text = '') => oaiResponse(`<error code="${code}">${text}</error>`);
