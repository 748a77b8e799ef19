import type { SearchField } from '../catalogue/setup.ts';
import type { Model, ModelField } from '../model/model.ts';
import type { Described } from '../model/triples.ts';
import { RDFS_LABEL, type Term, type Triple } from '../rdf/terms.ts';
import { type Brief, briefOf, yearFacetOf } from './brief.ts';
import { fold, GAP, MAX_YEAR, yearWord } from './fold.ts';
import { hasYears, isCoded, lastPart, valuesOf } from './values.ts';

/** A record's folded text, by field. */
export type SearchText = Record<string, string>;

/** All that the index holds of a record. The catalogue stores it, so a change of form needs a migration. */
export interface SearchDocument extends Brief {
  text: SearchText;
}

/** Takes the text of a script that names no model, where the bundled model has no place for it. */
const OTHER_TEXT = 'description';

export function searchFieldsOf(models: Model[]): SearchField[] {
  const fields = new Map<string, SearchField>();
  for (const { name, indexed, datatype } of models.flatMap((model) => model.fields)) {
    if (indexed) fields.set(name, { name, hasYears: hasYears(datatype) || !!fields.get(name)?.hasYears });
  }
  return [...fields.values()];
}

/** Prepares to make a record's document from its triples. With `everything`, no text is left out. */
export function documenter(model: Model, everything: boolean): (iri: string, record: Described) => SearchDocument {
  const [root, ...nested] = model.shapes.map(({ fields }) => fields.filter((one) => one.indexed && !one.internal));
  const own = byProperty(root ?? []);
  const inParts = byProperty(nested.flat());
  const fixed = new Set(model.shapes.flatMap(({ fields }) => fields.map((field) => field.fixed)));
  const yearFacet = yearFacetOf(model)?.name;

  return (iri, record) => {
    const { triples, references } = record;
    const document: SearchText = Object.create(null);
    const labels = labelsOf(triples);
    const add = (field: string | undefined, predicate: string, term: Term): void => {
      const text = field && textOf(predicate, term, labels);
      if (text) document[field] = field in document ? document[field] + GAP + text : text;
    };
    for (const [subject, predicate, object] of triples) {
      if (typeof object === 'string' && fixed.has(object)) continue;
      const field = (subject === iri ? own : inParts).get(predicate);
      add(field ?? (everything && typeof object === 'object' ? OTHER_TEXT : undefined), predicate, object);
    }
    // By its own words for it, so that a record's document does not depend on which others are published.
    for (const { predicate, otherwise } of references) if (otherwise) add(own.get(predicate), predicate, otherwise);
    return { text: document, ...briefOf(valuesOf(model, iri, record), yearFacet) };
  };
}

/** Folded, and all of them: a name in two scripts has two. */
function labelsOf(triples: Triple[]): Map<string, string> {
  const labels = new Map<string, string>();
  for (const [subject, predicate, object] of triples) {
    if (predicate !== RDFS_LABEL || typeof object === 'string') continue;
    const earlier = labels.get(subject);
    labels.set(subject, (earlier === undefined ? '' : earlier + GAP) + fold(object.text));
  }
  return labels;
}

function byProperty(fields: ModelField[]): Map<string, string> {
  const named = fields.filter(({ fixed }) => fixed === undefined);
  return new Map(named.toReversed().map(({ iri, name }) => [iri, name]));
}

function textOf(predicate: string, term: Term, labels: Map<string, string>): string {
  if (typeof term === 'object') {
    const year = hasYears(term.datatype) ? Number.parseInt(term.text, 10) : Number.NaN;
    return Math.abs(year) <= MAX_YEAR ? `${term.text} ${yearWord(year)}` : fold(term.text);
  }
  const label = labels.get(term);
  if (!isCoded(predicate, term)) return label ?? fold(term);
  return fold(lastPart(term)) + (label ? GAP + label : '');
}
