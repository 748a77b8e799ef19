// Options that several commands have. This file imports none of our code, so that --help is quick.
import { type Command, InvalidArgumentError } from 'commander';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function pairs(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, text] = /^([^=]+)=(.*)$/s.exec(value) ?? [];
  if (name === undefined || text === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: text };
}

export function port(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(value);
}

export function count(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a number from 1, in digits alone.');
  return Number(value);
}

/** The options that say how records are read and mapped. */
export function withMapping(command: Command): Command {
  return command
    .option('--from <format>', 'such as marcxml, iso2709, csv, json, xml or turtle (default: told by the content)')
    .option('--separator <sign>', 'the separator of CSV (default: told by the content)')
    .option('--encoding <name>', 'the encoding of CSV or XML, such as windows-1252 (default: UTF-8, or as declared)')
    .option('--element <name>', 'the element at which XML is cut into records, or the path of the list in JSON')
    .option('--markup <name>', 'an XML element whose inner markup is kept; may be repeated', repeated)
    .option('--id <field>', "the field with a record's identifier (default: 001, or _id)")
    .option('--fix <file-or-script>', 'Fix to run in place of the bundled mapping; may be repeated', repeated)
    .option('--var <name=value>', 'a value for $[name] in the scripts; may be repeated', pairs)
    .option('--store <name=file>', 'a JSON Lines or CSV file for lookup_in_store; may be repeated', pairs)
    .option('--plugin <file>', 'a JavaScript module with Fix functions of your own; may be repeated', repeated)
    .option('--source <name>', 'the source of the site, if it has several')
    .option('-o, --output <file>', 'where to write, gzipped if the name ends in .gz (default: standard output)');
}
