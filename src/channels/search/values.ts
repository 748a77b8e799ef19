import type { Model, ModelField } from '../../model/model.ts';
import type { Described } from '../../model/triples.ts';
import { expandName } from '../../rdf/prefixes.ts';
import { labelsOf, RDF_TYPE, RDFS_LABEL, type Term, XSD } from '../../rdf/terms.ts';

const WITH_YEAR = new Set(['gYear', 'gYearMonth', 'date', 'dateTime'].map((name) => XSD + name));
const LANGUAGES = expandName('lang:');
const TITLES = new Set([RDFS_LABEL, expandName('dc:title'), expandName('dct:title')]);

/** A value of one of a record's fields, as people know it. */
export interface FieldValue {
  field: ModelField;
  /** Text, the label of a link, or the code of a class or language. */
  text: string;
  /** What a code is called. */
  label?: string;
  link?: string;
}

type Rows = Map<string, ModelField[]>;
const rowsOfModel = new WeakMap<Model, { own: Rows; inParts: Rows; fixed: Set<Term | undefined> }>();

/** What a record says itself: they do not depend on which other records are published. */
export function valuesOf(model: Model, iri: string, { triples, references }: Described): FieldValue[] {
  const { own, inParts, fixed } = rowsOf(model);
  const labels = labelsOf(triples);
  const values: FieldValue[] = [];
  const add = (rows: ModelField[] | undefined, term: Term): void => {
    const misfit = typeof term === 'string' ? 'text' : 'link';
    const field = rows?.find(({ valueKind }) => valueKind !== misfit);
    if (!field || field.valueKind === 'entity' || fixed.has(term)) return;
    if (typeof term === 'object') values.push({ field, text: term.text });
    else if (isCoded(field.iri, term)) values.push({ field, text: lastPart(term), label: labels.get(term) });
    else values.push({ field, text: labels.get(term) ?? term, link: term });
  };
  for (const [subject, predicate, object] of triples) {
    if (subject === iri) add(own.get(predicate), object);
    else if (predicate !== RDFS_LABEL || subject.startsWith(`${iri}#`)) add(inParts.get(predicate), object);
  }
  for (const { predicate, otherwise } of references) if (otherwise) add(own.get(predicate), otherwise);
  return values;
}

/** Classes and languages go by the last part of their IRI. */
export function isCoded(predicate: string, link: string): boolean {
  return predicate === RDF_TYPE || link.startsWith(LANGUAGES);
}

export function lastPart(iri: string): string {
  return iri.slice(Math.max(iri.lastIndexOf('/'), iri.lastIndexOf('#')) + 1);
}

export function hasYears(datatype: string | undefined): boolean {
  return datatype !== undefined && WITH_YEAR.has(datatype);
}

export function isTitle({ iri }: ModelField): boolean {
  return TITLES.has(iri);
}

/** Persons, subjects, places and works: what records share, whether or not they link to an authority for it. */
export function isHeading({ valueKind }: ModelField): boolean {
  return valueKind === 'link or text';
}

function rowsOf(model: Model): { own: Rows; inParts: Rows; fixed: Set<Term | undefined> } {
  let rows = rowsOfModel.get(model);
  if (!rows) {
    const [root, ...nested] = model.shapes;
    const fixed = new Set(model.shapes.flatMap(({ fields }) => fields.map((field) => field.fixed)));
    rows = { own: byProperty(root.fields), inParts: byProperty(nested.flatMap(({ fields }) => fields)), fixed };
    rowsOfModel.set(model, rows);
  }
  return rows;
}

function byProperty(fields: ModelField[]): Rows {
  const rows: Rows = new Map();
  for (const field of fields) {
    if (!field.internal && field.fixed === undefined) rows.set(field.iri, [...(rows.get(field.iri) ?? []), field]);
  }
  return rows;
}
