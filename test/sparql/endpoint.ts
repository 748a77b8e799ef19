import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Store } from 'oxigraph';
import { onLoopback } from '../support/ports.ts';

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
  mock.url = `${await onLoopback(server)}/query`;
  mock.reset = () => Object.assign(mock, { queries: [], rows: 0, answer: undefined });
  return mock;
}
