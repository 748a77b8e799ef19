// Writes SPARQL's result formats just as Oxigraph does, for the engines that give us terms.
import { isBlank, type Term, XSD } from '../../rdf/terms.ts';
import { escapeXml, quote, type Serialiser, serialiseAll } from '../../support/serialiser.ts';
import type { Query, ResultFormat } from './query.ts';
import { type Binding, cellOf, flatSerialiser } from './rows.ts';
import { sparqlTerm } from './terms.ts';

export type TermRow = (Term | undefined)[];

export interface TermTable {
  variables: string[];
  rows: TermRow[];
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

export function tableAs(format: ResultFormat, { variables, rows }: TermTable, flat?: Query['flat']): string {
  return serialiseAll(tableSerialiser(variables, format, flat), [rows]);
}

export function tableSerialiser(
  variables: string[],
  format: ResultFormat,
  flat?: Query['flat'],
): Serialiser<TermRow[]> {
  if (flat) {
    const { write, ...frame } = flatSerialiser(variables, flat);
    return {
      ...frame,
      write: (rows) => write(rows.map((row) => row.map((term) => cellOf(term ? bindingFor(term) : undefined)))),
    };
  }
  const table = (head: string, line: (row: TermRow) => string, separator = '', tail = ''): Serialiser<TermRow[]> => ({
    head,
    separator,
    tail,
    write: (rows) => rows.map(line).join(separator),
  });
  const lines = (head: string[], cell: (term: Term) => string, between: string, end: string): Serialiser<TermRow[]> =>
    table(head.join(between) + end, (row) => row.map((term) => (term ? cell(term) : '')).join(between) + end);
  if (format === 'csv') return lines(variables, csvCell, ',', '\r\n');
  const marked = variables.map((name) => `?${name}`);
  if (format === 'tsv') return lines(marked, tsvCell, '\t', '\n');
  if (format === 'json') {
    const line = (row: TermRow): string =>
      `{${row.flatMap((term, i) => (term ? `"${variables[i]}":${jsonCell(term)}` : [])).join(',')}}`;
    return table(`{"head":{"vars":${JSON.stringify(variables)}},"results":{"bindings":[`, line, ',', ']}}');
  }
  const head = variables.map((name) => `<variable name="${name}"/>`).join('');
  const line = (row: TermRow): string =>
    `<result>${row.map((term, i) => (term ? `<binding name="${variables[i]}">${xmlCell(term)}</binding>` : '')).join('')}</result>`;
  return table(`${XML_HEAD}<head>${head}</head><results>`, line, '', '</results></sparql>');
}

function bindingFor(term: Term): Binding & { value: string } {
  if (typeof term === 'string')
    return isBlank(term) ? { type: 'bnode', value: term.slice(2) } : { type: 'uri', value: term };
  return { type: 'literal', value: term.text, 'xml:lang': term.language, datatype: term.datatype };
}

function jsonCell(term: Term): string {
  const { type, value, 'xml:lang': language, datatype } = bindingFor(term);
  const kind = language ? `,"xml:lang":${quote(language)}` : datatype ? `,"datatype":${quote(datatype)}` : '';
  return `{"type":"${type}","value":${quote(value)}${kind}}`;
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

export function tsvCell(term: Term): string {
  if (typeof term === 'string') return isBlank(term) ? term : `<${term}>`;
  return BARE.get(term.datatype ?? '')?.test(term.text) ? term.text : sparqlTerm(term);
}
