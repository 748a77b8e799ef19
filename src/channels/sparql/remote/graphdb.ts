// By default GraphDB ends an answer at its query-timeout or query-limit-results as if it were whole. So each query asks
// for one more row after its own, and an answer without that row has been cut. The standard leaves the order of a UNION
// open, so this is only for GraphDB, whose framework RDF4J gives one branch after another.
import { type Dialect, OutOfTime, STANDARD } from './dialect.ts';

export const GRAPHDB: Dialect = {
  ...STANDARD,
  recognises: (headers) => headers.get('Server')?.startsWith('GraphDB') ?? false,
  form(query) {
    const start = query.startsWith('BASE') ? query.indexOf('>') + 1 : 0;
    return { query: `${query.slice(0, start)}SELECT * { { ${query.slice(start)} } UNION { BIND (true AS ?end) } }` };
  },
  read(_, { results }) {
    const rows = results.bindings.filter((row) => !row.end);
    if (rows.length === results.bindings.length) throw new OutOfTime('limit on time or on rows');
    return { rows };
  },
};
