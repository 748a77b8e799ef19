import { QueryEngine } from '@comunica/query-sparql';
import { DataFactory, type Term as RdfJsTerm } from 'n3';
import { repairIri } from '../../../rdf/iri.ts';
import { makeLiteral } from '../../../rdf/literal.ts';
import { messageOf } from '../../../support/errors.ts';
import { type Limits, QueryError } from '../query.ts';
import { sparqlTerm } from '../terms.ts';
import { Gate } from './gate.ts';
import { failure, type Service, tooMuch } from './listed.ts';
import type { TsvRow } from './table.ts';

/** Queries other endpoints on behalf of one query, whose limits count over all its requests. */
export class Remotes {
  readonly #engine = new QueryEngine();
  readonly #gate: Gate;
  readonly #maxResults: number;
  #rows = 0;
  #answers = 0;

  constructor(limits: Limits) {
    this.#gate = new Gate(limits);
    this.#maxResults = limits.maxResults;
  }

  /** All the rows of a SELECT query, with a column for each of `variables`. */
  async select(service: Service, query: string, variables: string[]): Promise<TsvRow[]> {
    // A label means something only within one answer.
    const blankPrefix = `_:remote${this.#answers++}x`;
    const blanks = new Map<string, string>();
    const cellOf = (term: RdfJsTerm | undefined): string => {
      if (term?.termType !== 'BlankNode') return term ? checked(term) : '';
      if (!blanks.has(term.value)) blanks.set(term.value, blankPrefix + blanks.size);
      return blanks.get(term.value) as string;
    };

    let answer: Promise<Response> | undefined;
    const rows: TsvRow[] = [];
    try {
      // Given one source of a known type, Comunica sends the query unchanged and makes no other request.
      const solutions = await this.#engine.queryBindings(query, {
        sources: [{ type: 'sparql', value: service.url }],
        // Comunica 4.5's own factory is older than its results parser, and loses every language tag.
        '@comunica/actor-init-query:dataFactory': DataFactory,
        fetch: (input, init) => {
          answer = this.#gate.fetch(...asPost(String(input), init));
          return answer;
        },
      });
      for await (const solution of solutions) {
        if (++this.#rows > this.#maxResults) {
          const most = this.#maxResults.toLocaleString('en');
          throw tooMuch(service, `${most} rows from other endpoints (the setting sparql.maxResults)`);
        }
        rows.push(variables.map((name) => cellOf(solution.get(name) as RdfJsTerm | undefined)));
      }
      return rows;
    } catch (error) {
      if (error instanceof QueryError) throw error;
      if (!answer) throw new QueryError('invalid', `The SERVICE for ${service.name} is not valid: ${messageOf(error)}`);
      // If the gate threw, that error says more than what Comunica made of it.
      await answer;
      throw failure(service, messageOf(error));
    }
  }
}

/** Turns a request into a POST. Comunica puts a short query in the address, but `Gate` allows only listed addresses. */
function asPost(address: string, init?: RequestInit): [string, RequestInit | undefined] {
  const [, endpoint, body] = /^(.*)[?&](query=[^?&]*)$/.exec(address) ?? [];
  if (!endpoint || init?.body) return [address, init];
  const headers = new Headers(init?.headers);
  headers.set('Content-Type', 'application/x-www-form-urlencoded');
  return [endpoint, { method: 'POST', headers, body }];
}

/** Checks and writes a term from another endpoint, since it goes into the text of a query. */
function checked(term: RdfJsTerm): string {
  const valid =
    term.termType === 'Literal'
      ? makeLiteral(term.value, { language: term.language, datatype: term.datatype.value })
      : term.termType === 'NamedNode' && repairIri(term.value);
  if (!valid)
    throw new Error(`its answer has a term that is not valid RDF 1.1, ${JSON.stringify(term.value.slice(0, 100))}`);
  return sparqlTerm(valid);
}
