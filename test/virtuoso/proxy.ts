import { createServer, request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onLoopback } from '../support/ports.ts';

/**
 * Stands before a store. `before({ path, body, headers }, response)` sees each request, and may change it or answer it.
 * `seen` has the decoded path and body of each. `replaced` are headers to change in the answers.
 */
export async function proxyTo(target, replaced = {}) {
  const proxy = { seen: [], before: undefined };
  const server = createServer(async (incoming, response) => {
    const { 'content-length': _, ...headers } = incoming.headers;
    const request = { path: incoming.url, headers, body: await buffer(incoming) };
    const isForm = headers['content-type']?.includes('form');
    request.text = isForm ? new URLSearchParams(String(request.body)).get('query') : String(request.body);
    proxy.seen.push(`${decodeURIComponent(request.path)} ${request.text}`);
    await proxy.before?.(request, response);
    if (response.writableEnded) return;
    httpRequest(target + request.path, { method: 'POST', headers: request.headers, agent: false }, (answer) => {
      answer
        .on('error', () => response.destroy())
        .pipe(response.writeHead(answer.statusCode, { ...answer.headers, ...replaced }));
    })
      .on('error', () => response.destroy())
      .end(request.body);
  });
  proxy.url = await onLoopback(server);
  return proxy;
}
