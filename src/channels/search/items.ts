import type { Catalogue, Entry } from '../../catalogue/catalogue.ts';
import { modelOf } from '../../catalogue/models.ts';
import type { SourceSetup } from '../../catalogue/setup.ts';
import { RDFS_LABEL } from '../../rdf/terms.ts';
import { excerptOf, type Mark, marksIn } from './highlight.ts';
import type { Phrase } from './query.ts';
import { type FieldValue, isTitle, type SearchedText, textsOf, valuesOf } from './values.ts';

const MAX_EXCERPTS = 2;

export interface Highlight {
  /** The name of a field, or `label` for the record's label. */
  field: string;
  text: string;
  marks: Mark[];
}

/** A record in a list. */
export interface Item {
  id: string;
  label: string | null;
  /** The name of the source that it came from. */
  source: string;
  /** The values of the fields that the model marks as `stored`. */
  fields: Record<string, string[]>;
  /** The matches in the label and the stored fields, and then excerpts of other fields for any remaining matches. */
  highlights: Highlight[];
}

export interface ReadRecord {
  entry: Entry & { source: string };
  values: FieldValue[];
  texts(): SearchedText[];
}

/** Gives nothing for a record that has been withdrawn. */
export function readRecord(catalogue: Catalogue, record: number): ReadRecord | undefined {
  const entry = catalogue.entry(record);
  if (!entry?.source) return undefined;
  const source = catalogue.setup().sources.find(({ name }) => name === entry.source) as SourceSetup;
  const [model, description] = [modelOf(source), catalogue.description(entry)];
  const values = valuesOf(model, entry.iri, description);
  // A model need not have rdfs:label.
  const label = entry.label ?? values.find(({ field }) => isTitle(field))?.text ?? null;
  return {
    entry: { ...entry, label, source: source.name },
    values,
    texts: () => textsOf(model, source.properties.length === 0, entry.iri, description),
  };
}

/** Gives a record's label, or else its first title. */
export function nameOfRecord(catalogue: Catalogue, { id, label }: Entry): string | undefined {
  return label ?? readRecord(catalogue, id)?.entry.label ?? undefined;
}

export function itemOf({ entry: { iri, label, source }, values, texts }: ReadRecord, phrases: Phrase[] = []): Item {
  const item: Item = { id: iri, label, source, fields: Object.create(null), highlights: [] };
  for (const { field, text } of values) {
    if (!field.stored || field.iri === RDFS_LABEL) continue;
    item.fields[field.name] ??= [];
    item.fields[field.name]?.push(text);
  }
  if (phrases.length > 0) item.highlights = highlightsOf(item, texts(), phrases);
  return item;
}

function highlightsOf({ label, fields }: Item, texts: SearchedText[], phrases: Phrase[]): Highlight[] {
  const unshown = new Set(phrases);
  const marksOf = (text: string, names: string[], among: Iterable<Phrase> = phrases): Mark[] => {
    const fitting = [...among].filter(({ field }) => names.some((name) => (field ?? name) === name));
    const { marks, found } = marksIn(text, fitting);
    for (const phrase of found) unshown.delete(phrase);
    return marks;
  };
  const fieldsWithLabel = texts.flatMap(({ field, text }) => (text === label ? field : []));
  const stored = texts.filter(({ field, text }) => fields[field]?.includes(text));
  const highlights = [
    { field: 'label', text: label ?? '', marks: marksOf(label ?? '', fieldsWithLabel) },
    ...stored.map(({ field, text }) => ({ field, text, marks: marksOf(text, [field]) })),
  ].filter(({ marks }) => marks.length > 0);
  const limit = highlights.length + MAX_EXCERPTS;
  for (const { field, text } of texts) {
    if (unshown.size === 0 || highlights.length === limit) break;
    if (marksOf(text, [field], unshown).length > 0)
      highlights.push({ field, ...excerptOf(text, marksOf(text, [field])) });
  }
  return highlights;
}
