import { type Dialect, OutOfTime } from '../dialect.ts';

export const VIRTUOSO: Dialect = {
  // A proxy may replace the header, but it leaves these members of the JSON, which the standard format does not have.
  recognises: (headers, { head, results }) =>
    headers.get('Server')?.startsWith('Virtuoso') ||
    (head?.link?.length === 0 && results.distinct === false && results.ordered === true),
  // The protocol has no time limit, and Virtuoso goes on with a query when its client hangs up.
  form: (query, seconds) => ({ query, timeout: `${Math.ceil(seconds) * 1000}` }),
  read(headers, { results }) {
    if (headers.get('X-SQL-State') === 'S1TAT') throw new OutOfTime();
    return { rows: results.bindings, cutAt: headers.get('X-SPARQL-MaxRows') ?? undefined };
  },
  // Virtuoso guesses the syntax from the beginning, whatever it is told, and guesses wrong if a long text is there.
  turtle: (triples) => Buffer.concat([Buffer.from('@prefix : <urn:pressmark:> .\n'), triples]),
};
