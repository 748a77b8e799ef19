import type { RawRecord, Table } from '../formats/reader.ts';

export interface Origin extends Pick<RawRecord, 'line' | 'offset'> {
  file: string;
  /** How many records of the file came before it. */
  before: number;
  table?: Table;
}

/** Remembers where each record came from, so that `toQuads` can name its place and check its table's headings. */
export const origins: WeakMap<object, Origin> = new WeakMap();
