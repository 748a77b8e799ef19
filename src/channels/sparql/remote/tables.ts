// Writes SPARQL's result formats just as Oxigraph does.
import { isBlank, type Term, XSD } from '../../../rdf/terms.ts';
import { escapeXml } from '../../../support/serialiser.ts';
import type { ResultFormat } from '../query.ts';
import type { Binding, Solutions } from '../rows.ts';
import { sparqlTerm } from '../terms.ts';

export interface TermTable {
  variables: string[];
  rows: (Term | undefined)[][];
}

const XML_HEAD = '<?xml version="1.0"?><sparql xmlns="http://www.w3.org/2005/sparql-results#">';
/** The literals that TSV writes without quotes. */
const BARE = new Map([
  [`${XSD}boolean`, /^(true|false)$/],
  [`${XSD}integer`, /^-?\d+$/],
  [`${XSD}decimal`, /^-?\d+\.\d+$/],
]);

export function booleanAs(format: ResultFormat, boolean: boolean): string {
  if (format === 'json') return JSON.stringify({ head: {}, boolean });
  return format === 'xml' ? `${XML_HEAD}<head></head><boolean>${boolean}</boolean></sparql>` : String(boolean);
}

export function tableAs(format: ResultFormat, table: TermTable): string {
  const { variables, rows } = table;
  const lines = (head: string[], cell: (term: Term) => string, separator: string, end: string): string =>
    head.join(separator) +
    end +
    rows.map((row) => row.map((term) => (term ? cell(term) : '')).join(separator) + end).join('');
  if (format === 'json') return JSON.stringify(solutionsOf(table));
  if (format === 'csv') return lines(variables, csvCell, ',', '\r\n');
  const marked = variables.map((name) => `?${name}`);
  if (format === 'tsv') return lines(marked, tsvCell, '\t', '\n');
  const head = variables.map((name) => `<variable name="${name}"/>`).join('');
  const results = rows.map((row) => {
    const cells = row.map((term, i) => (term ? `<binding name="${variables[i]}">${xmlCell(term)}</binding>` : ''));
    return `<result>${cells.join('')}</result>`;
  });
  return `${XML_HEAD}<head>${head}</head><results>${results.join('')}</results></sparql>`;
}

export function solutionsOf({ variables, rows }: TermTable): Solutions {
  const bindings = rows.map((row) =>
    Object.fromEntries(row.flatMap((term, i) => (term ? [[variables[i], bindingFor(term)]] : []))),
  );
  return { head: { vars: variables }, results: { bindings } };
}

function bindingFor(term: Term): Binding & { value: string } {
  if (typeof term === 'string')
    return isBlank(term) ? { type: 'bnode', value: term.slice(2) } : { type: 'uri', value: term };
  return { type: 'literal', value: term.text, 'xml:lang': term.language, datatype: term.datatype };
}

function xmlCell(term: Term): string {
  const { type, value, ...attributes } = bindingFor(term);
  const written = Object.entries(attributes).map(([name, text]) => (text ? ` ${name}="${escapeXml(text)}"` : ''));
  return `<${type}${written.join('')}>${escapeXml(value)}</${type}>`;
}

function csvCell(term: Term): string {
  const text = typeof term === 'string' ? term : term.text;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function tsvCell(term: Term): string {
  if (typeof term === 'string') return isBlank(term) ? term : `<${term}>`;
  return BARE.get(term.datatype ?? '')?.test(term.text) ? term.text : sparqlTerm(term);
}
