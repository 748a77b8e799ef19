import { isIri } from '../../rdf/iri.ts';
import { makeLiteral } from '../../rdf/literal.ts';
import { expandName, type Term } from '../../rdf/terms.ts';
import { refuse } from '../http/errors.ts';

export const POSITIONS = ['subject', 'predicate', 'object'] as const;
export type Position = (typeof POSITIONS)[number];

/** A position that is absent matches anything. A literal is allowed in each, since clients send what a join gives. */
export type TriplePattern = Partial<Record<Position, Term>>;

interface PatternOptions {
  /** Reads `dc:title` as a person means it. To a program it is an IRI with the scheme `dc`. */
  prefixedNames?: boolean;
}

// The text is not escaped, so it runs to the last quote.
const LITERAL = /^"(.*)"(?:@([^"]+)|\^\^([^"]+))?$/s;

/** Reads the pattern in a request's parameters, and answers 400 for a bad term. */
export function patternOf(parameters: URLSearchParams, options: PatternOptions = {}): TriplePattern {
  const pattern: TriplePattern = {};
  for (const position of POSITIONS) {
    const text = single(parameters, position);
    if (text && !text.startsWith('?')) pattern[position] = termOf(position, text, options);
  }
  return pattern;
}

/** Reads the number of the page that is asked for. Pages count from 1. */
export function pageOf(parameters: URLSearchParams): number {
  const text = single(parameters, 'page') || '1';
  return /^[1-9]\d{0,8}$/.test(text) ? Number(text) : refuse(400, 'page must be a whole number from 1 to 999999999.');
}

/** Writes a term as the value of a parameter. */
export function termText(term: Term): string {
  if (typeof term === 'string') return term;
  if (term.language) return `"${term.text}"@${term.language}`;
  return term.datatype ? `"${term.text}"^^${term.datatype}` : `"${term.text}"`;
}

function termOf(position: Position, text: string, { prefixedNames }: PatternOptions): Term {
  const iriOf = (name: string): string => /^<(.+)>$/.exec(name)?.[1] ?? (prefixedNames ? expandName(name) : name);
  if (text.startsWith('_:'))
    refuse(400, `${position} cannot be a blank node. Use the IRI that a fragment gives for it.`);
  if (!text.startsWith('"')) {
    const iri = iriOf(text);
    return isIri(iri) ? iri : refuse(400, `${position} must be an absolute IRI, or a text in double quotes.`);
  }
  const [, value, language, datatype] = LITERAL.exec(text) ?? [];
  if (value === undefined) refuse(400, `${position} must be written as "text", "text"@language or "text"^^datatype.`);
  const literal = makeLiteral(value, { language, datatype: datatype && iriOf(datatype) });
  if (!literal) refuse(400, `${position} has a malformed ${language ? 'language tag' : 'datatype'}.`);
  // A text that has been cleaned of control characters would match triples that the client did not ask for.
  return literal.datatype ? literal : { ...literal, text: value };
}

function single(parameters: URLSearchParams, name: string): string | undefined {
  const [value, ...others] = parameters.getAll(name);
  return others.length > 0 ? refuse(400, `Give ${name} only once.`) : value;
}
