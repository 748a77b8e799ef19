// Makes the user's format from an engine's answer.
import { type Query, type QueryForm, RESULT_FORMATS } from '../channels/sparql/query.ts';
import { type Binding, bindingOf, cellOf, type Solutions } from '../channels/sparql/rows.ts';
import type { Answer } from '../commands/query/graph.ts';
import type { SyntaxName } from '../rdf/syntaxes.ts';
import { prefixedName } from '../rdf/terms.ts';
import { csvOf } from '../support/csv-writer.ts';
import { type Cell, tableLines } from './table.ts';

export const TABLES = { table: 'text/plain', ...RESULT_FORMATS };

export type Format = keyof typeof TABLES | SyntaxName;

const JSON_TAIL = ']}}';

/** Chooses the format to request from the SPARQL engine. `formatted` makes the user's format from that answer. */
export function engineFormat(form: QueryForm, format: Format): Query['format'] {
  return format === 'table' || format === 'csv' || (format === 'tsv' && form === 'ask') ? 'json' : format;
}

export async function formatted(
  answer: Answer,
  form: QueryForm,
  format: Format,
): Promise<Iterable<string> | AsyncIterable<string>> {
  if (format === engineFormat(form, format)) return withFinalLineBreak(answer);
  if (form === 'ask') return [`${JSON.parse(answer as string).boolean}\n`];
  if (format === 'csv') return csvParts(answer);
  // A table is written last, because its longest values decide the widths of its columns.
  const rows: Cell[][] = [];
  let names: string[] = [];
  for await (const solutions of solutionsIn(answer)) {
    names = solutions.head.vars;
    for (const row of rowsOf(solutions, shown)) rows.push(row);
  }
  return tableLines(names, () => rows);
}

async function* withFinalLineBreak(answer: Answer): AsyncGenerator<string> {
  let isAtLineStart = true;
  for await (const part of typeof answer === 'string' ? [answer] : answer) {
    if (part !== '') isAtLineStart = part.endsWith('\n');
    yield part;
  }
  if (!isAtLineStart) yield '\n';
}

async function* csvParts(answer: Answer): AsyncGenerator<string> {
  let isFirst = true;
  for await (const solutions of solutionsIn(answer)) {
    yield csvOf([...(isFirst ? [solutions.head.vars] : []), ...rowsOf(solutions, textOf)]);
    isFirst = false;
  }
}

/** Reads a result in JSON, a part at a time. */
async function* solutionsIn(answer: Answer): AsyncGenerator<Solutions> {
  if (typeof answer === 'string') return yield JSON.parse(answer);
  let head: string | undefined;
  for await (const part of answer) {
    if (head === undefined) head = part;
    else yield JSON.parse(head + (part === JSON_TAIL ? '' : part.replace(/^,/, '')) + JSON_TAIL);
  }
}

function rowsOf<One>({ head, results }: Solutions, cell: (binding: Binding | undefined) => One): One[][] {
  return results.bindings.map((row) => head.vars.map((name) => cell(bindingOf(row, name))));
}

/** Gives a binding as text. A number stays as it was written, because parsing it could lose digits. */
function textOf(binding: Binding | undefined): string | undefined {
  if (!binding) return undefined;
  return String(binding.type === 'bnode' || typeof binding.value !== 'string' ? cellOf(binding) : binding.value);
}

function shown(binding: Binding | undefined): Cell {
  const text = textOf(binding);
  if (!binding || text === undefined) return undefined;
  if (binding.type === 'uri') return prefixedName(text) ?? text;
  if (typeof cellOf(binding) === 'number') return { figure: text };
  return binding['xml:lang'] ? `${text}@${binding['xml:lang']}` : text;
}
