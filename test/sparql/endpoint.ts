import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Store } from 'oxigraph';
import { atEnd } from '../support/site.ts';

export const JSON_RESULTS = 'application/sparql-results+json';

/** A SPARQL endpoint on a free loopback port. While `answer` is set, that gets each response to write. */
export async function endpoint(turtle = '') {
  const store = new Store();
  store.load(turtle, { format: 'text/turtle' });
  const mock = { queries: [], rows: 0, answer: undefined };
  const server = createServer(async (request, response) => {
    const query = new URLSearchParams(await text(request)).get('query');
    mock.queries.push(query);
    if (mock.answer) return mock.answer(response, query);
    try {
      const body = store.query(query, { results_format: JSON_RESULTS });
      mock.rows += JSON.parse(body).results.bindings.length;
      response.writeHead(200, { 'Content-Type': JSON_RESULTS }).end(body);
    } catch (error) {
      response.writeHead(400, { 'Content-Type': 'text/plain' }).end(error.message);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close().closeAllConnections());
  mock.url = `http://127.0.0.1:${server.address().port}/query`;
  mock.reset = () => Object.assign(mock, { queries: [], rows: 0, answer: undefined });
  return mock;
}
