import { repairIri } from '../rdf/iri.ts';
import { makeLiteral } from '../rdf/literal.ts';
import { expandName } from '../rdf/prefixes.ts';
import type { Literal, Term } from '../rdf/terms.ts';
import type { Warn } from '../support/errors.ts';
import { isObject, type Value } from '../support/record.ts';
import { isOfType, satisfies } from './constraints.ts';
import type { ModelField } from './model.ts';

const MAY_CHANGE_IN_NFC = /[^\0-\u02ff]/;

/** Turns a field's value into an RDF term. The value is text, or an object with a `uri`, a `label` or both. */
export function termOf(field: ModelField, value: Value, warn: Warn): Term | undefined {
  const term = uncheckedTerm(field, value, warn);
  if (term === undefined) return undefined;
  const isTyped = typeof term === 'string' || !field.datatype || isOfType(term.text, field.datatype);
  if (isTyped && (!field.constraint || satisfies(term, field.constraint))) return term;
  warn(`A value that the model does not allow in "${field.name}" was left out`, textOfTerm(term));
  return undefined;
}

function uncheckedTerm({ name, valueKind, datatype }: ModelField, value: Value, warn: Warn): Term | undefined {
  if (typeof value !== 'object') return valueKind === 'link' ? linkOf(value, warn) : literalOf(value, datatype);
  if (value === null) return undefined;
  if (!isObject(value) || (value.uri == null && value.label == null)) {
    const isEmpty = Object.keys(value).every((key) => key === 'record' || key === 'part');
    if (!isEmpty) warn(`A value of "${name}" is neither text nor a link, and was left out`, JSON.stringify(value));
    return undefined;
  }
  const link = valueKind === 'text' ? undefined : linkOf(value.uri, warn);
  if (link || valueKind === 'link') return link;
  const literal = literalOf(value.label, datatype);
  const language = textOf(value.language);
  if (!literal || !language || datatype) return literal;
  const tagged = makeLiteral(literal.text, { language });
  if (!tagged) warn('A language tag is not valid, and was left out', language);
  return tagged ?? literal;
}

export function linkOf(value: Value | undefined, warn: Warn): string | undefined {
  const text = textOf(value);
  if (!text) return undefined;
  // `dct:Text` is expanded, but `geo:52.4,4.9` is not: it is a whole IRI, although `geo` is also a prefix.
  const full = text.startsWith('http') || !/^\w+:[A-Za-z]/.test(text) ? text : expandName(text);
  const iri = repairIri(full);
  if (!iri) warn('A link is not a valid IRI, and was left out', text);
  else if (iri !== full) warn('A link was repaired', text);
  return iri;
}

export function literalOf(value: Value | undefined, datatype?: string): Literal | undefined {
  const text = textOf(value);
  const literal = makeLiteral(
    MAY_CHANGE_IN_NFC.test(text) ? text.normalize('NFC') : text,
    datatype ? { datatype } : undefined,
  );
  return literal?.text ? literal : undefined;
}

export function textOf(value: Value | undefined): string {
  if (typeof value === 'string') return value.trim();
  return value == null || typeof value === 'object' ? '' : String(value).trim();
}

export function textOfTerm(term: Term): string {
  return typeof term === 'string' ? term : term.text;
}
