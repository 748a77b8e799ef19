import { expandName, RDF_TYPE, RDFS_LABEL, type Term, type Triple } from '../rdf/terms.ts';
import { getOrAdd } from '../support/cache.ts';
import type { DataRecord, Value } from '../support/record.ts';
import { isPublic, type Model, type ModelField, type Shape } from './model.ts';

export interface Published {
  iri: string;
  triples: Triple[];
}

const rowsOfShape = new WeakMap<Shape, Map<string, ModelField[]>>();

/** Reads a record's triples back by the rows of its model. */
export class RecordView {
  readonly #bySubject = new Map<string, Triple[]>();

  constructor(triples: Triple[]) {
    for (const triple of triples) getOrAdd(this.#bySubject, triple[0], () => []).push(triple);
  }

  about(subject: string): Triple[] {
    return this.#bySubject.get(subject) ?? [];
  }

  /** Gives all the labels of a link. A name that is written in two scripts has two. */
  labelsOf(link: string): string[] {
    const labels: string[] = [];
    for (const [, predicate, object] of this.about(link)) {
      if (predicate === RDFS_LABEL && typeof object === 'object') labels.push(object.text);
    }
    return labels;
  }

  labelsOrIri(link: string): string[] {
    const labels = this.labelsOf(link);
    return labels.length > 0 ? labels : [link];
  }

  /** Gives an entity's values by field, in the order of the model's table. Fixed values are left out. */
  fields(subject: string, shape: Shape): [ModelField, Term[]][] {
    const values = new Map<ModelField, Term[]>();
    const byProperty = rowsOf(shape);
    for (const [, predicate, object] of this.about(subject)) {
      const rows = byProperty.get(predicate) ?? [];
      if (rows.some(({ fixed }) => fixed !== undefined && isSame(fixed, object))) continue;
      const misfit = typeof object === 'string' ? 'text' : 'link';
      const field = rows.find((row) => isPublic(row) && row.valueKind !== misfit);
      if (field && !values.get(field)?.push(object)) values.set(field, [object]);
    }
    return [...values].sort(([a], [b]) => shape.fields.indexOf(a) - shape.fields.indexOf(b));
  }
}

function isSame(fixed: Term, term: Term): boolean {
  return typeof fixed === 'string' || typeof term === 'string' ? fixed === term : fixed.text === term.text;
}

export function rowsOf(shape: Shape): Map<string, ModelField[]> {
  return getOrAdd(rowsOfShape, shape, () => {
    const rows = new Map<string, ModelField[]>();
    for (const field of shape.fields) if (!field.internal) getOrAdd(rows, field.iri, () => []).push(field);
    return rows;
  });
}

const LANGUAGES = expandName('lang:');

/** A value for a format that has no links: a class by its name, a language by its code, another link by its labels. */
export function plainTexts(predicate: string, term: Term, view: RecordView): string[] {
  if (typeof term !== 'string') return [term.text];
  if (predicate === RDF_TYPE || term.startsWith(LANGUAGES)) return [term.replace(/^.*[/#]/, '')];
  return view.labelsOrIri(term);
}

export function languageAttribute(term: Term): string {
  return typeof term === 'object' && term.language ? ` xml:lang="${term.language}"` : '';
}

/** What is published of a record, as plain fields. A link is given by its labels, or else by its address. */
export function publishedFields(model: Model, { iri, triples }: Published): DataRecord {
  const view = new RecordView(triples);
  const entity = (subject: string, shape: Shape, within: string[]): DataRecord => {
    const valuesOf = (term: Term, field: ModelField): Value[] => {
      if (typeof term !== 'string') return [term.text];
      if (field.shape && !within.includes(term)) return [entity(term, field.shape, [...within, term])];
      return view.labelsOrIri(term);
    };
    const fields = view.fields(subject, shape).map(([field, terms]) => {
      const values = [...new Set(terms.flatMap((term) => valuesOf(term, field)))];
      return [field.name, field.repeatable ? values : values[0]];
    });
    return Object.fromEntries(fields);
  };
  return entity(iri, model.shapes[0], [iri]);
}
