import type {
  ContextDefinition,
  QuerySelect,
  TermBlank,
  TermIri,
  TermLiteral,
  TermVariable,
} from '@traqula/rules-sparql-1-1';
import { isIri } from '../../../rdf/iri.ts';
import { type Literal, XSD } from '../../../rdf/terms.ts';
import { absoluteIri, prefixedIri, queryLiteral } from '../parse.ts';
import { QueryError } from '../query.ts';
import type { Tree } from '../service/syntax.ts';

/** Turns a query of any form into a SELECT of some of its variables. */
export function asSelect(tree: Tree, names: string[]): QuerySelect {
  const variables = names.map((value) => ({ type: 'term', subType: 'variable', value }) as TermVariable);
  const where = tree.where ?? { type: 'pattern', subType: 'group', patterns: [], loc: tree.loc };
  return { ...tree, subType: 'select', variables, where };
}

/** In these namespaces, stores have properties that run code, such as a search of all graphs. */
const MAGIC = new RegExp(
  '^(bif|sql|java|tag:stardog):|^https?://(www\\.)?(openlinksw\\.com|jena\\.apache\\.org|jena\\.hpl\\.hp\\.com|' +
    'ontotext\\.com|bigdata\\.com|franz\\.com|openrdf\\.org|rdf4j\\.org|spinrdf\\.org|aws\\.amazon\\.com/neptune|' +
    'qlever\\.cs\\.uni-freiburg\\.de)/',
  'i',
);

/** Resolves and checks the terms of one query. Variables get new names, so the client's own never reach the store. */
export class Names {
  readonly base: string;
  readonly #prefixes = new Map<string, string>();
  readonly #variables = new Map<string, string>();

  constructor(context: ContextDefinition[], base: string) {
    this.base = base;
    for (const line of context) {
      const iri = absoluteIri(line.value.value, this.base);
      if (line.subType === 'base') this.base = iri;
      else this.#prefixes.set(line.key, iri);
    }
  }

  iri(term: TermIri): string {
    const iri =
      'prefix' in term ? prefixedIri(this.#prefixes.get(term.prefix), term.value) : absoluteIri(term.value, this.base);
    if (!isIri(iri)) throw new QueryError('invalid', `<${iri}> is not a valid IRI.`);
    if (MAGIC.test(iri)) throw notStandard(iri);
    return iri;
  }

  literal({ value, langOrIri: kind }: TermLiteral): Literal {
    return queryLiteral(value, typeof kind === 'string' ? { language: kind } : { datatype: kind && this.iri(kind) });
  }

  /** Gives a variable's new name, without the question mark. */
  variable(name: string): string {
    if (!this.#variables.has(name)) this.#variables.set(name, `v${this.#variables.size}`);
    return this.#variables.get(name) as string;
  }

  /** Writes a variable or a blank node. In a pattern, a blank node is a variable that cannot be selected. */
  written(term: TermVariable | TermBlank): string {
    return `?${this.variable(term.subType === 'variable' ? term.value : `_:${term.label}`)}`;
  }

  unused(): string {
    return `?${this.variable(` ${this.#variables.size}`)}`;
  }
}

export function notStandard(iri: string): QueryError {
  return new QueryError('invalid', `<${iri}> is an extension. This endpoint takes only standard SPARQL 1.1.`);
}

export function xsd(name: string): string {
  return `<${XSD}${name}>`;
}
