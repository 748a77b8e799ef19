import { XSD } from '../../rdf/terms.ts';
import { BYTE_ORDER_MARK, csvOf } from '../../support/csv-writer.ts';
import { type Serialiser, serialiseAll } from '../../support/serialiser.ts';

const NUMBERS = new Set(['integer', 'decimal', 'double', 'float'].map((name) => XSD + name));

export interface Binding {
  type: string;
  value: string | object;
  datatype?: string;
  'xml:lang'?: string;
}

export interface Solutions {
  head: { vars: string[] };
  results: { bindings: Record<string, Binding>[] };
}

export type Cell = string | number | boolean | null;

export function bindingOf(row: Record<string, Binding>, name: string | undefined): Binding | undefined {
  return name !== undefined && Object.hasOwn(row, name) ? row[name] : undefined;
}

export function cellOf(binding: Binding | undefined): Cell {
  if (!binding) return null;
  const { type, value, datatype = '' } = binding;
  if (typeof value !== 'string') return JSON.stringify(value);
  if (type === 'bnode') return `_:${value}`;
  if (datatype === `${XSD}boolean` && /^(true|false)$/.test(value)) return value === 'true';
  // A longer number would lose digits in most programs.
  const isNumber =
    NUMBERS.has(datatype) && /^[\d.e+-]+$/i.test(value) && Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER;
  return isNumber ? Number(value) : value;
}

/** Writes rows as JSON with one object for each, or as CSV for a spreadsheet. */
export function flatSerialiser(variables: string[], as: 'json' | 'csv'): Serialiser<Cell[][]> {
  if (as === 'csv')
    return { head: BYTE_ORDER_MARK + csvOf([variables]), separator: '', tail: '', write: (rows) => csvOf(rows) };
  const objectOf = (cells: Cell[]): object =>
    Object.fromEntries(variables.map((name, column) => [name, cells[column]]));
  return { head: '[', separator: ',', tail: ']', write: (rows) => JSON.stringify(rows.map(objectOf)).slice(1, -1) };
}

export function flatten({ head: { vars }, results }: Solutions, as: 'json' | 'csv'): string {
  const rows = results.bindings.map((row) => vars.map((name) => cellOf(bindingOf(row, name))));
  return serialiseAll(flatSerialiser(vars, as), [rows]);
}
