import type { Term } from '../rdf/terms.ts';
import type { Constraint } from './constraints.ts';
import type { Language } from './languages.ts';

export const DUBLIN_CORE = [
  ...['title', 'creator', 'subject', 'description', 'publisher', 'contributor', 'date', 'type', 'format'],
  ...['identifier', 'source', 'language', 'relation', 'coverage', 'rights'],
];

/** One row of the table: a field of the mapped record, and the property that it becomes. */
export interface ModelField {
  name: string;
  /** Empty for an internal field that names no property. */
  iri: string;
  label: string;
  /** The label in other languages than that of the table. */
  labels: Partial<Record<Language, string>>;
  note: string;
  valueKind: 'text' | 'link' | 'link or text' | 'entity';
  /** What an entity is described by. */
  shape?: Shape;
  datatype?: string;
  constraint?: Constraint;
  mandatory: boolean;
  repeatable: boolean;
  /** The one value that every entity of the shape has. No script gives it. */
  fixed?: Term;
  default?: string;
  /** Checked like the others, and never published. */
  internal: boolean;
  indexed: boolean;
  stored: boolean;
  facet: boolean;
  dublinCore?: string;
}

/** The rows that describe one kind of entity. */
export interface Shape {
  id: string;
  label: string;
  fields: ModelField[];
}

export interface Model {
  name: string;
  /** The first is the record's own. */
  shapes: [Shape, ...Shape[]];
  /** The fields of all shapes that scripts fill and the public sees, each name once. */
  fields: ModelField[];
}

export function labelOf({ label, labels }: ModelField, language: Language): string {
  return labels[language] ?? label;
}

export function isPublic(field: ModelField): boolean {
  return !field.internal && field.fixed === undefined;
}

export function isAlwaysThere(field: ModelField): boolean {
  return field.mandatory || (field.fixed ?? field.default) !== undefined;
}
