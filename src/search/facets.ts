import type { Catalogue } from '../catalogue/catalogue.ts';
import { fieldsOf, modelsOf } from '../catalogue/models.ts';
import { ALL, type Setup } from '../catalogue/setup.ts';
import type { ModelField } from '../model/model.ts';
import { yearFacetOf } from './brief.ts';
import type { EmbeddedIndex, Selection } from './embedded.ts';
import { datasetWord, yearOf } from './fold.ts';
import { type Bar, histogramOf } from './histogram.ts';
import { readRecord } from './items.ts';
import { facetKey, facetSuffix, headingKey, suffixOf } from './keys.ts';
import { type FieldValue, isHeading } from './values.ts';

const MAX_FACET_VALUES = 20;
/** A larger result is counted from a sample of about this size. */
export const MAX_COUNTED = 20_000;

export interface FacetValue {
  value: string;
  label: string;
  count: number;
}

export interface Facets {
  /** By field, and `dataset`; the commonest values first. */
  facets: Record<string, FacetValue[]>;
  years: Bar[];
  /** Whether the counts, except those of datasets, come from a sample. */
  estimated: boolean;
}

interface Tally {
  key: string;
  count: number;
  /** One that has the value. */
  record: number;
}

/** The facets that list values, as the histogram's does not. */
export function facetFieldsOf(setup: Setup): ModelField[] {
  const drawn = new Set(modelsOf(setup).map(yearFacetOf));
  return fieldsOf(setup, (field) => field.facet && !drawn.has(field) && field.name !== 'dataset');
}

/** The keys that a heading has in any field. The subject "Map" is not the type of that name. */
export function keysOfHeading(setup: Setup, text: string): string[] {
  const name = text.normalize('NFC');
  const fields = fieldsOf(setup, (field) => field.facet && isHeading(field));
  return [headingKey(name), ...fields.map((field) => facetKey(field.name, name))];
}

export function countFacets(catalogue: Catalogue, index: EmbeddedIndex, selection: Selection, total: number): Facets {
  const setup = catalogue.setup();
  const rows = total === 0 ? [] : index.facets(selection, Math.min(1, MAX_COUNTED / total));
  const scaled = (count: number): number => Math.round((count * total) / rows.length);
  const { bySuffix, years } = tally(rows);
  const read = new Map<number, FieldValue[]>();
  const named = (field: string, { key, count, record }: Tally): FacetValue => {
    const values = read.get(record) ?? readRecord(catalogue, record)?.values ?? [];
    read.set(record, values);
    const { text = '', label } =
      values.find((one) => one.field.name === field && facetKey(field, one.text) === key) ?? {};
    return { value: text, label: label ?? text, count: scaled(count) };
  };
  const dataset = setup.datasets.flatMap(({ name, title }) => {
    const keys = [...(selection.keys ?? []), datasetWord(name)];
    const count = name === ALL || total === 0 ? 0 : index.count({ ...selection, keys });
    return count > 0 ? { value: name, label: title, count } : [];
  });
  const fields = facetFieldsOf(setup).map(({ name }) => {
    const commonest = (bySuffix.get(facetSuffix(name)) ?? []).sort((a, b) => b.count - a.count);
    const values = commonest.slice(0, MAX_FACET_VALUES).map((one) => named(name, one));
    return [name, values.sort((a, b) => b.count - a.count || a.label.localeCompare(b.label, 'en'))];
  });
  return {
    facets: { dataset, ...Object.fromEntries(fields) },
    years: histogramOf(years).map((bar) => ({ ...bar, count: scaled(bar.count) })),
    estimated: rows.length < total,
  };
}

function tally(rows: [number, string][]): { bySuffix: Map<string, Tally[]>; years: number[][] } {
  const tallies = new Map<string, Tally>();
  const years: number[][] = [];
  for (const [record, keys] of rows) {
    const own: number[] = [];
    for (const key of keys.split(' ')) {
      const [year, known] = [yearOf(key), tallies.get(key)];
      if (year !== undefined) own.push(year);
      else if (known) known.count++;
      else tallies.set(key, { key, count: 1, record });
    }
    years.push(own);
  }
  const bySuffix = new Map<string, Tally[]>();
  for (const one of tallies.values()) {
    if (!bySuffix.get(suffixOf(one.key))?.push(one)) bySuffix.set(suffixOf(one.key), [one]);
  }
  return { bySuffix, years };
}
