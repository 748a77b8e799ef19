import type { RawRecord, Table } from '../formats/reader.ts';

/** Where `readRecords` found a record. */
export interface Origin extends Pick<RawRecord, 'line' | 'offset'> {
  file: string;
  /** How many records of the file came before it. */
  before: number;
  table?: Table;
}

/** With these, `toQuads` names a record's place in its messages, and checks a table's headings as the commands do. */
export const origins: WeakMap<object, Origin> = new WeakMap();
