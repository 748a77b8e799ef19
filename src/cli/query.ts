import { existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { hasCatalogue } from '../catalogue/open.ts';
import { formOf, onlyOf, QueryError, type QueryForm, RESULT_FORMATS } from '../channels/sparql/query.ts';
import { type Binding, bindingOf, cellOf, type Solutions } from '../channels/sparql/rows.ts';
import { hasService } from '../channels/sparql/service/local.ts';
import { chosen, type SourceOptions } from '../commands/mapping-options.ts';
import { LocalGraph } from '../commands/query/local-graph.ts';
import { RDF_SYNTAXES, type RdfSyntax, syntaxNamed } from '../commands/query/rdf-files.ts';
import { READERS } from '../formats/formats.ts';
import { isSyntaxName, SYNTAXES, type SyntaxName } from '../rdf/syntaxes.ts';
import { prefixedName } from '../rdf/terms.ts';
import { bind, parseSavedQuery } from '../site/content/saved-query.ts';
import { SETTINGS_FILE } from '../site/settings-file.ts';
import { loadSite, type Site } from '../site/site.ts';
import { readFiles, STANDARD_INPUT } from '../sources/files.ts';
import { csvOf } from '../support/csv-writer.ts';
import { UserError } from '../support/errors.ts';
import { fileError, readText } from '../support/text-file.ts';
import { formatNamed, isTerminal, writeResults } from './output.ts';
import { type Cell, tableLines } from './table.ts';
import { newReport, say, saySummary, withoutControls, withProgress } from './terminal.ts';

interface Options extends SourceOptions {
  to?: string;
  param?: Record<string, string>;
  output?: string;
}

const FOR_FILES = ['fix', 'from', 'source'] as const;
const TABLES = { table: 'text/plain', ...RESULT_FORMATS };
const BY_EXTENSION = Object.fromEntries([
  ...Object.keys(RESULT_FORMATS).map((name) => [name, name]),
  ...Object.entries(SYNTAXES).map(([name, { extension }]) => [extension, name]),
]);

type Format = keyof typeof TABLES | SyntaxName;

export async function queryCommand(argument: string, inputs: string[], options: Options): Promise<void> {
  try {
    await query(argument, inputs, options);
  } catch (error) {
    // Messages quote files and other people's servers, whose control characters must not act on the terminal.
    throw error instanceof UserError ? new UserError(withoutControls(error.message)) : error;
  }
}

async function query(argument: string, inputs: string[], options: Options): Promise<void> {
  const addresses = [...new Set(inputs.filter(isAddress).map(checkedAddress))];
  const files = inputs.filter((input) => !isAddress(input));
  const needless = files.length === 0 && FOR_FILES.find((name) => options[name] !== undefined);
  if (needless) throw new UserError(`--${needless} is for files, and none is named.`);
  if (argument === STANDARD_INPUT && files.includes(STANDARD_INPUT)) {
    throw new UserError('Standard input can hold the query or the records, not both.');
  }
  const text = await queryText(argument, options.param ?? {});
  const form = formOf(text);
  if (form === 'update') throw new UserError('This is an update. "pressmark query" only reads.');
  if (form === undefined) {
    const start = 'After any lines such as "PREFIX dc: <IRI>", it must begin with SELECT, ASK, CONSTRUCT or DESCRIBE.';
    throw new UserError(`The first argument must be a query, or a file that holds one. ${start}`);
  }
  const format = formatFor(form, options);
  const site = siteOf(inputs, options);
  if (!site && addresses.length === 0 && hasService(text)) {
    throw new UserError(
      'SERVICE needs a --site that lists the endpoint in sparql.services. Or name its URL beside the files.',
    );
  }
  const base = site ? `${site.baseUrl}/sparql` : pathToFileURL('./').href;
  const asked = { text, base, format: engineFormat(form, format) };

  const isPublished = site !== undefined && files.length === 0;
  if (isPublished && !hasCatalogue(site.data)) {
    throw new UserError('Nothing is published yet. Run "pressmark publish" first, or name the files to query.');
  }
  const write = async (answer: string): Promise<void> =>
    writeResults(await formatted(answer, form, format), format, options.output);
  if (isPublished && site.sparql.store) {
    if (addresses.length > 0) {
      throw new UserError(`This site has a remote store. In place of --site, name ${base} beside the other URLs.`);
    }
    const { answer, datasets } = await (await import('../commands/query/remote-store.ts')).askStore(site, asked);
    sayCoverage(datasets);
    return write(answer);
  }

  const graph = new LocalGraph();
  // The syntax check runs the query, which is quick only on an empty graph. A site can only be loaded into an unused
  // graph.
  if (isPublished) sayCoverage(await graph.restoreSite(site));
  else graph.checkSyntax(asked);
  if (files.length > 0) await addFiles(graph, files, options);

  const store = isPublished || files.length > 0 ? graph.store : undefined;
  const answer =
    addresses.length > 0
      ? await (await import('../commands/query/federation.ts')).federate(asked, addresses, store)
      : await graph.answer(asked, site?.sparql.services);
  await write(answer);
}

function sayCoverage(datasets: string[] | undefined): void {
  if (datasets) say(`Warning: ${onlyOf(datasets)}`);
}

function siteOf(inputs: string[], { site }: Options): Site | undefined {
  if (site !== undefined) return loadSite(site);
  if (inputs.length > 0) return undefined;
  if (existsSync(SETTINGS_FILE)) return loadSite('.');
  throw new UserError('Name what to query: files, URLs, - for standard input, or a site with --site DIR.');
}

function isAddress(input: string): boolean {
  return /^https?:\/\//i.test(input);
}

function checkedAddress(address: string): string {
  if (!URL.canParse(address)) throw new UserError(`${address} is not a valid URL.`);
  const url = new URL(address);
  if (url.username || url.password) throw new UserError('A URL to query cannot hold a name or password.');
  url.hash = '';
  return url.href;
}

/** Reads the query, fills in its parameters and declares our prefixes. */
async function queryText(argument: string, parameters: Record<string, string>): Promise<string> {
  // A name that ends in .rq, without a brace or an IRI, cannot be a query, so it is reported as a missing file.
  const isFile = argument !== STANDARD_INPUT && (existsSync(argument) || /^[^{<\n]*\.(rq|sparql)$/i.test(argument));
  const source = isFile ? readText(argument) : argument === STANDARD_INPUT ? await standardInput() : argument;
  const saved = parseSavedQuery(source, isFile ? argument : 'The query');
  if (saved.text === '') throw new UserError('The query is empty.');
  return bind(saved, new Map(Object.entries(parameters)));
}

async function standardInput(): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await buffer(process.stdin));
  } catch (error) {
    throw fileError('standard input', error);
  }
}

/** Adds RDF as it is, and any other file as `convert` would map it. */
async function addFiles(graph: LocalGraph, files: string[], options: SourceOptions): Promise<void> {
  const from = options.from && chosen('--from', options.from, { ...READERS, ...RDF_SYNTAXES });
  const given = (RDF_SYNTAXES as Record<string, RdfSyntax | undefined>)[from ?? ''];
  const exports: string[] = [];
  for (const file of files) {
    const syntax = given ?? syntaxNamed(file);
    if (syntax) await graph.addFile(file, syntax);
    else exports.push(file);
  }
  if (exports.length === 0) {
    const needless = (['fix', 'source'] as const).find((name) => options[name] !== undefined);
    if (needless)
      throw new UserError(`RDF is queried as it is, without --${needless}. Run "pressmark convert" on it first.`);
    return;
  }

  // The code that maps records is loaded only if a file needs it.
  const { convert, planOf } = await import('../commands/convert/convert.ts');
  const { mapping, conversion, reading } = await planOf('ntriples', options);
  const report = newReport();
  await withProgress(exports, report, async (onRead) => {
    await graph.addConverted(convert(mapping, conversion, readFiles(exports, reading, onRead), report));
  });
  saySummary(report, 'converted');
}

function formatFor(form: QueryForm, { to, output }: { to?: string; output?: string }): Format {
  const otherwise = form === 'graph' ? 'turtle' : isTerminal(output) ? 'table' : 'csv';
  const format = chosen('--to', to ?? formatNamed(output, BY_EXTENSION) ?? otherwise, { ...TABLES, ...SYNTAXES });
  if (isSyntaxName(format) === (form === 'graph')) return format;
  const [gives, formats] = form === 'graph' ? ['triples', SYNTAXES] : ['a table', TABLES];
  throw new UserError(`This query gives ${gives}, so --to must be one of ${Object.keys(formats).join(', ')}.`);
}

/** Chooses the format to request from the SPARQL engine. `formatted` makes the user's format from that answer. */
function engineFormat(form: QueryForm, format: Format): 'ntriples' | 'json' | 'xml' | 'tsv' {
  if (isSyntaxName(format)) return 'ntriples';
  return format === 'xml' || (format === 'tsv' && form !== 'ask') ? format : 'json';
}

async function formatted(answer: string, form: QueryForm, format: Format): Promise<Iterable<string>> {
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
