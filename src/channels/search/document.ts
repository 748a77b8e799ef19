import type { SearchField } from '../../catalogue/setup.ts';
import type { Model } from '../../model/model.ts';
import type { Described } from '../../model/triples.ts';
import { fold, GAP, MAX_YEAR, yearWord } from '../../support/fold.ts';
import { type Brief, briefOf, yearFacetOf } from './brief.ts';
import { textsOf } from './texts.ts';
import { hasYears, valuesOf } from './values.ts';

/** A record's folded text, by field. */
export type SearchText = Record<string, string>;

/** All that the index holds of a record. The catalogue stores it, so a change of form needs a migration. */
export interface SearchDocument extends Brief {
  text: SearchText;
}

export function searchFieldsOf(models: Model[]): SearchField[] {
  const fields = new Map<string, SearchField>();
  for (const { name, indexed, datatype } of models.flatMap((model) => model.fields)) {
    if (indexed) fields.set(name, { name, hasYears: hasYears(datatype) || !!fields.get(name)?.hasYears });
  }
  return [...fields.values()];
}

/** Prepares to make a record's document from its triples. With `everything`, no text is left out. */
export function documenter(model: Model, everything: boolean): (iri: string, record: Described) => SearchDocument {
  const yearFacet = yearFacetOf(model)?.name;
  return (iri, record) => {
    const document: SearchText = Object.create(null);
    for (const { field, text, datatype } of textsOf(model, everything, iri, record)) {
      const year = hasYears(datatype) ? Number.parseInt(text, 10) : Number.NaN;
      const folded = Math.abs(year) <= MAX_YEAR ? `${text} ${yearWord(year)}` : fold(text);
      if (folded) document[field] = field in document ? document[field] + GAP + folded : folded;
    }
    return { text: document, ...briefOf(valuesOf(model, iri, record), yearFacet) };
  };
}
