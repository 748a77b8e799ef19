// From the text that PostgreSQL sends to JSON. The driver's own parsers would shift dates and round numbers.
import pg from 'pg';
import { numberCell, onOneLine } from './database.ts';

type Convert = (text: string) => string;
type Nested = string | null | Nested[];

/** A row of TYPES_QUERY. */
export type DerivedType = [oid: string, kind: 'domain' | 'array', base: string];

export const TYPES_QUERY = `
  SELECT oid, 'domain', typbasetype FROM pg_catalog.pg_type WHERE typtype = 'd'
  UNION ALL SELECT typarray, 'array', oid FROM pg_catalog.pg_type WHERE typarray <> 0 AND typdelim = ','`;

const { builtins } = pg.types;
const TEXT_ARRAY: number = 1009;
const parseArray: (text: string) => Nested = pg.types.getTypeParser(TEXT_ARRAY);

const asText: Convert = (text) => JSON.stringify(text);
const asDigits: Convert = (text) => text;
const asFloat: Convert = (text) => numberCell(Number(text));
/** As xsd:dateTime has it, with a T and an offset in hours and minutes. */
const asTime: Convert = (text) => asText(text.replace(/(?<=\d) (?=\d)/, 'T').replace(/(?<=:[\d.]+[+-]\d\d)$/, ':00'));

const CONVERTERS: Record<number, Convert> = {
  [builtins.BOOL]: (text) => String(text === 't'),
  [builtins.INT2]: asDigits,
  [builtins.INT4]: asDigits,
  [builtins.INT8]: asDigits,
  [builtins.FLOAT4]: asFloat,
  [builtins.FLOAT8]: asFloat,
  [builtins.JSON]: onOneLine,
  [builtins.JSONB]: onOneLine,
  [builtins.TIMESTAMP]: asTime,
  [builtins.TIMESTAMPTZ]: asTime,
  [builtins.BYTEA]: (text) => asText(text.slice('\\x'.length)),
  // The spaces that fill a char(n) are no part of its value.
  [builtins.BPCHAR]: (text) => asText(text.trimEnd()),
};

export function isDecimal(type: number): boolean {
  return type === builtins.NUMERIC;
}

/** Gives the converter for a type's number. */
export function convertersOf(types: DerivedType[]): (type: number) => Convert {
  const derived = new Map(types.map(([oid, kind, base]) => [Number(oid), { kind, base: Number(base) }]));
  const converterOf = (type: number): Convert => {
    const from = derived.get(type);
    if (!from) return CONVERTERS[type] ?? asText;
    const convert = converterOf(from.base);
    const write = (item: Nested): string => {
      if (item === null) return 'null';
      return Array.isArray(item) ? `[${item.map(write)}]` : convert(item);
    };
    return from.kind === 'domain' ? convert : (text) => write(parseArray(text));
  };
  return converterOf;
}
