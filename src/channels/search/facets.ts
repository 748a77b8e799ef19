import { fieldsOf, modelsOf } from '../../catalogue/models.ts';
import { ALL, type Setup } from '../../catalogue/setup.ts';
import type { ModelField } from '../../model/model.ts';
import type { Bar } from './histogram.ts';
import { readRecord } from './items.ts';
import { facetKey, headingKey } from './keys.ts';
import type { Searching, Selection, Tally } from './search-index.ts';
import { type FieldValue, isHeading, yearFacetOf } from './values.ts';

export interface FacetValue {
  value: string;
  label: string;
  count: number;
}

export interface Facets {
  /** The values of each facet field and of `dataset`, the commonest first. */
  facets: Record<string, FacetValue[]>;
  years: Bar[];
  /** Whether the counts come from a sample. */
  estimated: boolean;
}

/** Lists the facets that are shown as lists of values, which are all but the year's histogram. */
export function facetFieldsOf(setup: Setup): ModelField[] {
  const drawn = new Set(modelsOf(setup).map(yearFacetOf));
  return fieldsOf(setup, (field) => field.facet && !drawn.has(field) && field.name !== 'dataset');
}

/** Lists the keys of a heading in all heading fields. Other facets are left out: the subject "Map" is not the type. */
export function keysOfHeading(setup: Setup, text: string): string[] {
  const name = text.normalize('NFC');
  const fields = fieldsOf(setup, (field) => field.facet && isHeading(field));
  return [headingKey(name), ...fields.map((field) => facetKey(field.name, name))];
}

export async function countFacets(
  { catalogue, index }: Searching,
  selection: Selection,
): Promise<Facets & { total: number }> {
  const setup = catalogue.setup();
  const fields = facetFieldsOf(setup).map(({ name }) => name);
  const listed = setup.datasets.filter(({ name }) => name !== ALL);
  const names = listed.map(({ name }) => name);
  const { total, datasets, values, years, estimated } = await index.tally(selection, fields, names);
  const read = new Map<number, FieldValue[]>();
  const named = (field: string, { key, count, record }: Tally): FacetValue[] => {
    const own = read.get(record) ?? readRecord(catalogue, record)?.values ?? [];
    read.set(record, own);
    // A remote index may be a moment ahead of this catalogue, or behind it.
    const value = own.find((one) => one.field.name === field && facetKey(field, one.text) === key);
    return value ? [{ value: value.text, label: value.label ?? value.text, count }] : [];
  };
  const dataset = listed
    .map(({ name, title }) => ({ value: name, label: title, count: datasets.get(name) ?? 0 }))
    .filter(({ count }) => count > 0);
  const facets = fields.map((field) => [
    field,
    (values.get(field) ?? [])
      .flatMap((one) => named(field, one))
      .sort((a, b) => b.count - a.count || a.label.localeCompare(b.label, 'en')),
  ]);
  return { total, facets: { dataset, ...Object.fromEntries(facets) }, years, estimated };
}
