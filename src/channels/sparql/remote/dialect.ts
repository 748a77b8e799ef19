import { Outage } from '../../../support/errors.ts';
import type { Binding } from '../rows.ts';

export interface Rows {
  rows: Record<string, Binding>[];
  /** The store's own limit on rows, if it reached that. */
  cutAt?: string;
}

/** A store's answer to a SELECT, in SPARQL's JSON format. */
export interface Results {
  head?: { link?: string[] };
  results: { bindings: Rows['rows']; distinct?: boolean; ordered?: boolean };
}

/** How one kind of store departs from the standard protocols. */
export interface Dialect {
  /** Whether an answer comes from such a store. */
  recognises(headers: Headers, results: Results): boolean;
  /** Gives the parameters of the request for a SELECT. */
  form(query: string, seconds: number): Record<string, string>;
  /** Reads the answer to that request, or throws `OutOfTime`. */
  read(headers: Headers, results: Results): Rows;
  /** Gives the Turtle to upload for some N-Triples. */
  turtle(triples: Uint8Array): Uint8Array;
}

export const STANDARD: Dialect = {
  recognises: () => true,
  form: (query) => ({ query }),
  read: (_, { results }) => ({ rows: results.bindings }),
  turtle: (triples) => triples,
};

/** The store stopped a query at a limit of its own. The message has no address, so the public may see it. */
export class OutOfTime extends Outage {
  constructor(limit: string = 'time limit') {
    super(`The store stopped the query at its ${limit}.`);
  }
}
