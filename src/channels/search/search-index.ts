// What a search asks of its index, whichever engine that is.
import type { Catalogue } from '../../catalogue/catalogue.ts';
import type { Bar } from './histogram.ts';
import type { SearchQuery } from './query.ts';

/** What a match in these fields counts for, against 1 elsewhere. */
const WEIGHTS: Record<string, number> = { title: 8, alternativeTitle: 4, creator: 4, subject: 2 };

export const MAX_FACET_VALUES = 20;

/** Ties go by the order of the register. */
export type Order = 'relevance' | 'oldest' | 'newest' | 'title';

/** A query, narrowed. */
export interface Selection {
  query: SearchQuery;
  /** All are required; of a list among them, any one. */
  keys?: (string | string[])[];
  /** Of the year facet. */
  years?: [from: number, to: number];
}

/** One value of a facet. */
export interface Tally {
  key: string;
  count: number;
  /** The first that has the value. */
  record: number;
}

export interface Counts {
  total: number;
  datasets: Map<string, number>;
  /** By field, the commonest. */
  values: Map<string, Tally[]>;
  years: Bar[];
  /** Whether all but the total was counted in a sample. */
  estimated: boolean;
}

type Soon<Answer> = Answer | Promise<Answer>;

export interface SearchIndex {
  count(selection: Selection): Soon<number>;
  has(selection: Selection): Soon<boolean>;
  /** Numbers in the register. */
  find(selection: Selection, order: Order, offset: number, limit: number): Soon<number[]>;
  tally(selection: Selection, fields: string[], datasets: string[]): Soon<Counts>;
}

/** One generation of the catalogue, and the index that is searched for it. */
export interface Searching {
  catalogue: Catalogue;
  index: SearchIndex;
  /** Changes whenever the answers may, so that counts can be kept until then. */
  version: string;
}

/** Before the first publish. */
export const EMPTY_INDEX = {
  count: (): number => 0,
  has: (): boolean => false,
  find: (): number[] => [],
  tally: (): Counts => ({ total: 0, datasets: new Map(), values: new Map(), years: [], estimated: false }),
};

export function weightOf(field: string): number {
  return Object.hasOwn(WEIGHTS, field) ? (WEIGHTS[field] as number) : 1;
}
