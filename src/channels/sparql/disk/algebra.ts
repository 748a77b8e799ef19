// Parses a query into SPARQL's algebra, and reads what the translator needs to know of it.
import type { Term as AlgebraTerm } from '@rdfjs/types';
import { toAlgebra11Builder } from '@traqula/algebra-sparql-1-1';
import {
  type Algebra,
  type AlgebraContext,
  createAlgebraContext,
  type translateInlineData,
  translateTerm,
} from '@traqula/algebra-transformations-1-1';
import { IndirBuilder } from '@traqula/core';
import type { PatternValues, TermIri } from '@traqula/rules-sparql-1-1';
import { isQueryIri } from '../../../rdf/iri.ts';
import type { Term } from '../../../rdf/terms.ts';
import { absoluteIri, parseQuery, prefixedIri, queryLiteral } from '../parse.ts';
import { QueryError } from '../query.ts';

export type { Algebra, AlgebraTerm };

/** The library leaves the escapes in a prefixed name, and the dots in a relative IRI. */
function namedNodeOf({ currentPrefixes, currentBase, dataFactory }: AlgebraContext, term: TermIri): AlgebraTerm {
  const name = 'prefix' in term ? prefixedIri(currentPrefixes[term.prefix], term.value) : term.value;
  const iri = absoluteIri(name, currentBase);
  if (!isQueryIri(iri)) throw new QueryError('invalid', `<${iri}> is not a valid IRI.`);
  return dataFactory.namedNode(iri);
}

/** The library takes the variables of VALUES from its first row, so each gets a row that names them, even if it is empty. */
function addHeaderRows(tree: object): void {
  for (const node of nodesOf(tree) as object[] as PatternValues[]) {
    if (node.subType === 'values')
      node.values.unshift(Object.fromEntries(node.variables.map(({ value }) => [value, undefined])));
  }
}

/** Translates VALUES without its header row. The library's own rule loses the values of a variable named `__proto__`. */
const valuesRule: typeof translateInlineData = {
  name: 'translateInlineData',
  fun:
    ({ SUBRULE }) =>
    ({ algebraFactory, dataFactory }, { variables, values }) =>
      algebraFactory.createValues(
        variables.map(({ value }) => dataFactory.variable(value)),
        values
          .slice(1)
          .map((row) =>
            Object.fromEntries(
              Object.entries(row).flatMap(([name, term]) => (term ? [[name, SUBRULE(translateTerm, term)]] : [])),
            ),
          ) as Algebra.Values['bindings'],
      ),
};

const translator = IndirBuilder.create(toAlgebra11Builder)
  .patchRule({ name: 'translateNamed', fun: () => namedNodeOf as never })
  .patchRule(valuesRule)
  .build();

export interface Parsed {
  algebra: Algebra.Operation;
  /** The base IRI, after any BASE in the query. */
  base: string;
  selectsAll: boolean;
}

export function parsed(text: string, baseIRI: string): Parsed {
  const tree = parseQuery(text);
  addHeaderRows(tree);
  const context = createAlgebraContext({ baseIRI });
  const algebra = translator.translateQuery(context, tree, false, false);
  const selectsAll = tree.subType === 'select' && tree.variables.some(({ type }) => type === 'wildcard');
  return { algebra, base: context.currentBase ?? baseIRI, selectsAll };
}

/** The name of a variable. In a pattern, a blank node is a variable that cannot be selected. */
export function variableOf({ termType, value }: AlgebraTerm): string | undefined {
  return termType === 'Variable' ? value : termType === 'BlankNode' ? `_:${value}` : undefined;
}

/** An IRI or a literal of a query, spelt as Oxigraph would store it. */
export function constantOf(term: AlgebraTerm): Term {
  if (term.termType !== 'Literal') return term.value;
  return queryLiteral(term.value, { language: term.language, datatype: term.datatype.value });
}

type Node = Algebra.Operation | (AlgebraTerm & { type?: undefined });

/** Lists the operations, expressions and terms within a part of the algebra. */
export function nodesOf(root: object): Node[] {
  const nodes: Node[] = [];
  const gather = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    // A row of VALUES may have a variable of any name, but its values are never strings.
    const { type, termType } = value as { type?: unknown; termType?: unknown };
    if (typeof type === 'string' || typeof termType === 'string') nodes.push(value as Node);
    if (typeof termType !== 'string' || termType === 'Quad') for (const child of Object.values(value)) gather(child);
  };
  gather(root);
  return nodes;
}

export function termsIn(root: object): AlgebraTerm[] {
  return nodesOf(root).filter((node) => node.type === undefined);
}

export function variablesIn(root: object): string[] {
  return [...new Set(termsIn(root).flatMap((term) => variableOf(term) ?? []))];
}

/** Whether a function gives another value each time that it is called. */
export function isVolatile(node: Node): boolean {
  if (node.type !== 'expression' || node.subType !== 'operator') return false;
  return ['rand', 'uuid', 'struuid', 'bnode'].includes(node.operator) && node.args.length === 0;
}
