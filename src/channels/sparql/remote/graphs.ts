// CONSTRUCT and DESCRIBE are made here from solutions. A store's own DESCRIBE may read any graph, or fetch one, and its
// CONSTRUCT may stop short without a sign.
import type { QueryConstruct, QueryDescribe, Term as Written } from '@traqula/rules-sparql-1-1';
import { isBlank, type Term, type Triple } from '../../../rdf/terms.ts';
import { ntriples } from '../../../rdf/turtle.ts';
import { type Limits, refuseOver } from '../query.ts';
import { inScope, mentioned, type Tree } from '../service/syntax.ts';
import { Names } from './names.ts';
import { asSelect, parseQuery } from './parse.ts';
import { triplesIn } from './query-writer.ts';
import type { Solver } from './solver.ts';
import { storedTerm } from './terms.ts';

const DESCRIBED_AT_ONCE = 200;

type Found = AsyncGenerator<(Term | undefined)[]>;

/** Answers a CONSTRUCT or DESCRIBE query, as N-Triples. */
export async function graphFor(solver: Solver, tree: Tree, base: string, { maxResults }: Limits): Promise<string> {
  const lines = new Set<string>();
  let length = 0;
  const found =
    tree.subType === 'construct' ? constructed(solver, tree, base) : described(solver, tree as QueryDescribe, base);
  for await (const triple of found) {
    const [subject, predicate, object] = triple;
    if (typeof subject !== 'string' || typeof predicate !== 'string' || isBlank(predicate) || !object) continue;
    const line = ntriples.write([triple as Triple]);
    if (lines.size < lines.add(line).size) length += line.length;
    refuseOver(maxResults, lines.size, 'triples');
    solver.checkLength(length);
  }
  return [...lines].join('');
}

/** Fetches a graph's solutions, without repeats unless they are sorted or limited, or each gets a blank node. */
async function solutions(
  solver: Solver,
  tree: Tree,
  base: string,
  names: string[],
  makesNodes: boolean,
): Promise<(Term | undefined)[][]> {
  const { order, limitOffset } = tree.solutionModifiers;
  const query = { ...asSelect(tree, names), ...(!order && !limitOffset && !makesNodes && { distinct: true as const }) };
  return (await solver.select(query, base, 'triples')).rows;
}

async function* constructed(solver: Solver, tree: QueryConstruct, base: string): Found {
  const names = new Names(tree.context, base);
  const template = triplesIn(tree.template.triples) as Written[][];
  const variables = mentioned(template);
  const makerOf = (term: Written): ((row: (Term | undefined)[], number: number) => Term | undefined) => {
    if (term.subType === 'blankNode') return (_, number) => `_:row${number}${names.variable(term.label)}`;
    if (term.subType === 'variable') {
      const column = variables.indexOf(term.value);
      return (row) => row[column];
    }
    const constant = term.subType === 'literal' ? names.literal(term) : names.iri(term);
    return () => constant;
  };
  const makers = template.map((triple) => triple.map(makerOf));
  const makesNodes = template.flat().some(({ subType }) => subType === 'blankNode');
  for (const [number, row] of (await solutions(solver, tree, base, variables, makesNodes)).entries()) {
    for (const triple of makers) yield triple.map((make) => make(row, number));
  }
}

/** Like Oxigraph, this gives the triples about each resource, and about the blank nodes that those lead to. */
async function* described(solver: Solver, tree: QueryDescribe, base: string): Found {
  const names = new Names(tree.context, base);
  const variables =
    tree.variables[0]?.type === 'wildcard' ? inScope(tree.where ? [tree.where] : []) : mentioned(tree.variables);
  const rows = await solutions(solver, tree, base, variables, false);
  const named = tree.variables.flatMap((one) =>
    one.type === 'term' && one.subType === 'namedNode' ? names.iri(one) : [],
  );
  const seen = new Set([...(rows.length > 0 ? named : []), ...rows.flat()].filter((term) => typeof term === 'string'));
  // FROM can name only empty graphs, so with it there is nothing to describe.
  const waiting = tree.datasets.clauses.length > 0 ? [] : [...seen];
  while (waiting.length > 0) {
    const subjects = waiting.splice(0, DESCRIBED_AT_ONCE).map(storedTerm).join(' ');
    const query = parseQuery(`SELECT ?s ?p ?o { VALUES ?s { ${subjects} } ?s ?p ?o }`);
    for (const triple of (await solver.select(query, base, 'triples')).rows) {
      const object = triple[2];
      if (typeof object === 'string' && isBlank(object) && seen.size < seen.add(object).size) waiting.push(object);
      yield triple;
    }
  }
}
