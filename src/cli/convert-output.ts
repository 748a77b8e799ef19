// The options of `convert` that belong to one format, and the last stage of the formats that need one.
import { fstatSync } from 'node:fs';
import type { Conversion } from '../commands/convert/steps/conversion.ts';
import { SYNTAXES } from '../rdf/syntaxes.ts';
import { UserError, type Warn } from '../support/errors.ts';
import { readText } from '../support/text-file.ts';
import { formatNamed, writeNumbered, writeOutput } from './output.ts';

export interface OutputOptions {
  output?: string;
  fields?: string;
  template?: string;
  batchSize?: number;
}

type Format = Conversion['to'];

/** This matches the commas between names, but not one after a backslash or in a MARC path such as 264[,1]b. */
const COMMA = /(?<!\\),(?![^[\],]?\])/;

const RDF_BY_EXTENSION = Object.fromEntries(Object.entries(SYNTAXES).map(([name, { extension }]) => [extension, name]));
const OTHERS_BY_EXTENSION = {
  ...Object.fromEntries(['csv', 'tsv', 'jsonl', 'mrk', 'mij', 'marcxml', 'iso2709', 'aleph'].map((to) => [to, to])),
  json: 'json, mij, jsonld or solr',
  ndjson: 'jsonl',
  xml: 'marcxml, rdfxml, edm, oai_dc or xml',
  mrc: 'iso2709',
  marc: 'iso2709',
  seq: 'aleph',
};

/** The format when --to is not given. Records and tables keep private fields, so a file's name never chooses them. */
export function formatByName(output: string | undefined): string {
  const other = formatNamed(output, OTHERS_BY_EXTENSION);
  if (other === undefined) return formatNamed(output, RDF_BY_EXTENSION) ?? 'turtle';
  throw new UserError(
    `Say what to write in ${output}, with --to ${other}. Without --site, records and tables keep their private fields.`,
  );
}

export function formatSettings(to: Format, options: OutputOptions): Pick<Conversion, 'fields' | 'template'> {
  const onlyFor = (option: string, value: unknown, ...formats: Format[]): void => {
    if (value !== undefined && !formats.includes(to))
      throw new UserError(`${option} needs --to ${formats.join(' or ')}.`);
  };
  const { fields, template, batchSize } = options;
  onlyFor('--fields', fields, 'csv', 'tsv', 'solr');
  onlyFor('--template', template, 'template');
  onlyFor('--batch-size', batchSize, 'solr');
  if (to === 'template' && template === undefined) throw new UserError('--to template needs --template FILE.');
  const names = fields?.split(COMMA).map((name) => name.replaceAll('\\,', ',').trim());
  if (names?.includes('')) throw new UserError('--fields has an empty name. Write it as in --fields _id,title,245a.');
  return {
    fields: names && [...new Set(names)],
    template: template === undefined ? undefined : { path: template, text: readText(template) },
  };
}

export async function writeConverted(
  bytes: AsyncIterable<Uint8Array>,
  { to, fields }: Pick<Conversion, 'to' | 'fields'>,
  { output, batchSize }: OutputOptions,
  warn: Warn,
): Promise<void> {
  const file = output === '-' ? undefined : output;
  if (to === 'csv' || to === 'tsv') {
    const { tableOf } = await import('../commands/convert/fields/table.ts');
    // Excel needs the byte order mark, but a program at the end of a pipe would take it for part of the first heading.
    const hasByteOrderMark = file !== undefined || fstatSync(process.stdout.fd).isFile();
    return writeOutput(tableOf(bytes, { separator: to === 'csv' ? ',' : '\t', fields, hasByteOrderMark }, warn), file);
  }
  if (to !== 'solr') return writeOutput(bytes, file);
  const { checkingFields, solrBatches, solrUpdate } = await import('../commands/convert/fields/solr.ts');
  const commands = checkingFields(bytes, fields ?? [], warn);
  if (batchSize === undefined) return writeOutput(solrUpdate(commands), file);
  const batches = solrBatches(commands, batchSize);
  return file === undefined ? writeOutput(batches, file) : writeNumbered(batches, file);
}
