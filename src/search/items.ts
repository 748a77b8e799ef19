import type { Catalogue, Entry } from '../catalogue/catalogue.ts';
import { modelNamed } from '../catalogue/models.ts';
import { RDFS_LABEL } from '../rdf/terms.ts';
import { excerptOf, type Mark, marksIn, type Phrase } from './highlight.ts';
import { type FieldValue, isTitle, valuesOf } from './values.ts';

const MAX_EXCERPTS = 2;

export interface Highlight {
  /** `label` for the record's label. */
  field: string;
  text: string;
  marks: Mark[];
}

/** A record in a list. */
export interface Item {
  id: string;
  label: string | null;
  /** The values of the fields that the model marks as `stored`. */
  fields: Record<string, string[]>;
  /** The matches in those, and then excerpts with the matches that they do not show. */
  highlights: Highlight[];
}

export interface ReadRecord {
  entry: Entry;
  values: FieldValue[];
}

/** Nothing for a record that has been withdrawn. */
export function readRecord(catalogue: Catalogue, record: number): ReadRecord | undefined {
  const entry = catalogue.entry(record);
  if (!entry?.source) return undefined;
  const model = modelNamed(catalogue.setup(), entry.source);
  return { entry, values: valuesOf(model, entry.iri, catalogue.description(entry)) };
}

export function itemOf({ entry: { iri, label }, values }: ReadRecord, phrases: Phrase[] = []): Item {
  const item: Item = { id: iri, label, fields: Object.create(null), highlights: [] };
  const unshown = new Set(phrases);
  const look = ({ field }: FieldValue, text: string, among: Iterable<Phrase>): Mark[] => {
    const fitting = [...among].filter((phrase) => (phrase.field ?? field.name) === field.name);
    const { marks, found } = marksIn(text, field.indexed ? fitting : []);
    for (const phrase of found) unshown.delete(phrase);
    return marks;
  };
  const title = values.find(({ field, text }) => isTitle(field) && field.indexed && text === label);
  const inLabel = title ? look(title, title.text, phrases) : [];
  if (title && inLabel.length > 0) item.highlights.push({ field: 'label', text: title.text, marks: inLabel });

  for (const value of values) {
    const { field, text } = value;
    if (!field.stored || field.iri === RDFS_LABEL) continue;
    item.fields[field.name] ??= [];
    item.fields[field.name]?.push(text);
    const marks = look(value, text, phrases);
    if (marks.length > 0) item.highlights.push({ field: field.name, text, marks });
  }
  const limit = item.highlights.length + MAX_EXCERPTS;
  for (const value of values) {
    if (unshown.size === 0 || item.highlights.length === limit) break;
    const text = value.label ?? value.text;
    if (look(value, text, unshown).length === 0) continue;
    item.highlights.push({ field: value.field.name, ...excerptOf(text, look(value, text, phrases)) });
  }
  return item;
}
