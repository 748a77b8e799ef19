// The SQL function `oxigraph(call, argument…)`, by which a statement has Oxigraph evaluate what SQL would get wrong.
import { DuckDBScalarFunction, VARCHAR } from '@duckdb/node-api';
import type { Store } from 'oxigraph/web.js';
import { XSD } from '../../../rdf/terms.ts';
import { RESULT_FORMATS } from '../query.ts';
import type { Binding, Solutions } from '../rows.ts';
import { groupOf } from '../service/table.ts';
import { tsvCell } from '../tables.ts';
import { unpackTerm } from './terms.ts';

/** The function's first argument, as JSON. The others, and its result, are packed terms. */
export interface Call {
  /** A SPARQL expression over ?a0, ?a1 and so on. */
  expression: string;
  base: string;
  /** A volatile call is made for each row. An aggregate's one argument is a JSON list of its group's values. */
  kind?: 'volatile' | 'aggregate';
}

type Packed = string | null;

export function oxigraphFunction(store: Store): DuckDBScalarFunction {
  return DuckDBScalarFunction.create({
    name: 'oxigraph',
    varArgsType: VARCHAR,
    returnType: VARCHAR,
    specialHandling: true,
    // DuckDB then neither copies a call into the expressions that use its result, nor takes it out of a CASE.
    volatile: true,
    mainFunction(_, input, output) {
      const call: Call = JSON.parse(input.getColumnVector(0).getItem(0) as string);
      const columns = Array.from({ length: input.columnCount - 1 }, (_, i) => input.getColumnValues(i + 1) as Packed[]);
      const positions = new Map<Packed | number, number>();
      const distinct: Packed[][] = [];
      const rows = Array.from({ length: input.rowCount }, (_, row) => {
        const values = columns.map((column) => column[row] as Packed);
        const key = call.kind === 'volatile' ? row : JSON.stringify(values);
        if (!positions.has(key)) positions.set(key, distinct.push(values) - 1);
        return positions.get(key) as number;
      });
      const results = evaluateCall(store, call, distinct);
      for (const [row, position] of rows.entries()) output.setItem(row, results[position] ?? null);
      output.flush();
    },
  });
}

/** Evaluates a call for each row of arguments. A result is missing where the expression has an error. */
export function evaluateCall(store: Store, { expression, base, kind }: Call, rows: Packed[][]): (string | undefined)[] {
  const cell = (packed: Packed): string => (packed === null ? '' : tsvCell(unpackTerm(packed)));
  const table = groupOf({
    variables: ['row', ...(rows[0] ?? []).map((_, index) => `a${index}`)],
    rows: rows.flatMap((values, row) => {
      const members: Packed[][] =
        kind === 'aggregate' ? JSON.parse(values[0] ?? '[]').map((member: Packed) => [member]) : [values];
      return members.map((member) => [String(row), ...member.map(cell)]);
    }),
  });
  const query = `SELECT ?row (${expression} AS ?result) ${table} ${kind === 'aggregate' ? 'GROUP BY ?row' : ''}`;
  const json = store.query(query, { base_iri: base, results_format: RESULT_FORMATS.json }) as string;
  const results: (string | undefined)[] = [];
  for (const { row, result } of (JSON.parse(json) as Solutions).results.bindings) {
    if (result) results[Number(row?.value)] = `${typeOf(result)} ${result.value}`;
  }
  return results;
}

function typeOf({ type, datatype = '', 'xml:lang': language }: Binding): string {
  if (type !== 'literal') return type === 'uri' ? '<' : '_';
  return language ? `@${language}` : datatype === `${XSD}string` ? '' : datatype;
}
