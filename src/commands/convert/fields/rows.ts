import type { DataRecord } from '../../../support/record.ts';
import type { Serialiser } from '../../../support/serialiser.ts';
import { ownFields, taggedSubfields, textOf, valueAt } from './flat.ts';

/** Columns with a rank come after the others, sorted by that rank. */
export type Cell = [column: string, text: string, rank?: string];

/**
 * Writes each record's cells as a line of JSON. `tableOf` makes the table from these lines once all columns are known.
 * `order` lists the names of a model's fields.
 */
export function rowWriter(fields: string[] | undefined, order: string[] = []): Serialiser<DataRecord> {
  const chosen = fields?.map((name) => [name, valueAt(name)] as const);
  const ranks = new Map(order.map((name, place) => [name, String(place).padStart(6, '0')]));
  const cellsOf = (record: DataRecord): Cell[] => {
    if (chosen) return chosen.map(([name, find]) => [name, textOf(find(record))]);
    const cells = new Map<string, Cell>();
    for (const [name, flat] of ownFields(record)) {
      const rank = ranks.get(name.split('.', 1)[0] as string);
      cells.set(name, rank ? [name, textOf(flat), rank] : [name, textOf(flat)]);
    }
    for (const [name, texts] of taggedSubfields(record)) {
      // A script may have made a field of the same name.
      const column = cells.has(name) ? `record.${name}` : name;
      cells.set(column, [column, textOf(texts), name === 'LDR' ? '0' : name]);
    }
    return [...cells.values()];
  };
  return { head: '', separator: '', tail: '', write: (record) => `${JSON.stringify(cellsOf(record))}\n` };
}
