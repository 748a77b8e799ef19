import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { namedNode, Store } from 'oxigraph';

const JSON_RESULTS = 'application/sparql-results+json';

/**
 * A store that follows the standards: Oxigraph behind the three protocols. `alter(query, answer)` may give another
 * `{ status, headers, body }` for a query. `seen` has the body of each request.
 */
export function standardStore() {
  const graphs = new Store();
  const store = { seen: [], alter: undefined };
  const answerTo = (url, body) => {
    if (url.pathname === '/query') {
      const query = new URLSearchParams(body).get('query');
      const answer = {
        headers: { 'Content-Type': JSON_RESULTS },
        body: graphs.query(query, { results_format: 'json' }),
      };
      return store.alter?.(query, answer) ?? answer;
    }
    if (url.pathname === '/update') graphs.update(body);
    else graphs.load(body, { format: 'text/turtle', to_graph_name: namedNode(url.searchParams.get('graph')) });
    return { status: 204 };
  };
  store.server = createServer(async (request, response) => {
    store.seen.push(await text(request));
    try {
      const { status = 200, headers, body } = answerTo(new URL(request.url, 'http://store'), store.seen.at(-1));
      response.writeHead(status, headers).end(body);
    } catch (error) {
      response.writeHead(400, { 'Content-Type': 'text/plain' }).end(error.message);
    }
  });
  return store;
}

export const settingsAt = (url) => ({ query: `${url}/query`, update: `${url}/update`, graphStore: `${url}/graphs` });
