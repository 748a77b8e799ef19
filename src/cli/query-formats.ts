import { QueryError, type QueryForm, RESULT_FORMATS } from '../channels/sparql/query.ts';
import { type Binding, bindingOf, cellOf, type Solutions } from '../channels/sparql/rows.ts';
import { chosen } from '../commands/mapping-options.ts';
import { isSyntaxName, SYNTAXES, type SyntaxName } from '../rdf/syntaxes.ts';
import { prefixedName } from '../rdf/terms.ts';
import { csvOf } from '../support/csv-writer.ts';
import { UserError } from '../support/errors.ts';
import { formatNamed, isTerminal } from './output.ts';
import { type Cell, tableLines } from './table.ts';

const TABLES = { table: 'text/plain', ...RESULT_FORMATS };
const BY_EXTENSION = Object.fromEntries([
  ...Object.keys(RESULT_FORMATS).map((name) => [name, name]),
  ...Object.entries(SYNTAXES).map(([name, { extension }]) => [extension, name]),
]);

export type Format = keyof typeof TABLES | SyntaxName;

export function formatFor(form: QueryForm, { to, output }: { to?: string; output?: string }): Format {
  const otherwise = form === 'graph' ? 'turtle' : isTerminal(output) ? 'table' : 'csv';
  const format = chosen('--to', to ?? formatNamed(output, BY_EXTENSION) ?? otherwise, { ...TABLES, ...SYNTAXES });
  if (isSyntaxName(format) === (form === 'graph')) return format;
  const [gives, formats] = form === 'graph' ? ['triples', SYNTAXES] : ['a table', TABLES];
  throw new UserError(`This query gives ${gives}, so --to must be one of ${Object.keys(formats).join(', ')}.`);
}

/** Chooses the format to request from the SPARQL engine. `formatted` makes the user's format from that answer. */
export function engineFormat(form: QueryForm, format: Format): 'ntriples' | 'json' | 'xml' | 'tsv' {
  if (isSyntaxName(format)) return 'ntriples';
  return format === 'xml' || (format === 'tsv' && form !== 'ask') ? format : 'json';
}

export async function formatted(answer: string, form: QueryForm, format: Format): Promise<Iterable<string>> {
  if (format === engineFormat(form, format)) return [answer, answer === '' || answer.endsWith('\n') ? '' : '\n'];
  if (isSyntaxName(format)) return [await rewritten(answer, format)];
  if (form === 'ask') return [`${JSON.parse(answer).boolean}\n`];
  const { head, results }: Solutions = JSON.parse(answer);
  const rowsOf = <One>(cell: (binding: Binding | undefined) => One): One[][] =>
    results.bindings.map((row) => head.vars.map((name) => cell(bindingOf(row, name))));
  if (format === 'csv') return [csvOf([head.vars, ...rowsOf(textOf)])];
  const rows = rowsOf(shown);
  return tableLines(head.vars, () => rows);
}

async function rewritten(ntriples: string, syntax: SyntaxName): Promise<string> {
  const { rewriteGraph } = await import('../channels/sparql/rewrite-graph.ts');
  try {
    return new TextDecoder().decode(rewriteGraph(ntriples, syntax));
  } catch (error) {
    throw error instanceof QueryError ? new UserError('The result has RDF 1.2 terms. Use --to ntriples.') : error;
  }
}

/** A number is returned as it was written, because parsing it could lose digits. */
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
