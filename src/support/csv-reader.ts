// This build of the parser needs nothing from Node.
import { parse } from 'csv-parse/browser/esm/sync';
import type { FixFile, Options } from '../fix/definition.ts';
import { messageOf, UserError } from './errors.ts';

const SEPARATORS = [',', '\t', ';'];
const SAMPLE_LENGTH = 65_536;
const SEP_LINE = /^\ufeff?"?sep=(.)"?[,;\t]*[\r\n]/i;

export const CSV_OPTIONS = {
  sep_char: 'The separator. By default a comma, tab or semicolon, whichever the rows have.',
  quote_char: 'The quotation mark, `"` by default. Empty for none.',
  escape_char: 'What comes before a quotation mark inside quotes, `"` by default.',
  allow_loose_quotes: 'Accepted for Catmandu’s sake: stray quotes are always allowed.',
  allow_loose_escapes: 'Accepted for Catmandu’s sake.',
};

/** The rows of a table as a spreadsheet saves it, without the empty ones. A heading is a row like any other. */
export function readTable({ path, text }: FixFile, options: Options = {}): string[][] {
  if (text.includes('\0')) {
    throw new UserError(`${path} is not a text table. In your spreadsheet program, save it as "CSV UTF-8".`);
  }
  const { delimiter, from_line } = csvDialect(text);
  try {
    const rows: string[][] = parse(text.replace(/^\ufeff/, ''), {
      delimiter: options.sep_char?.replaceAll('\\t', '\t') || delimiter,
      from_line,
      quote: options.quote_char === '' ? false : (options.quote_char ?? '"'),
      escape: options.escape_char === '' ? null : (options.escape_char ?? '"'),
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
    });
    return rows.filter((row) => row.some((cell) => cell !== ''));
  } catch (error) {
    throw new UserError(`${path} cannot be read as a table. ${messageOf(error)}. Check its quotation marks.`);
  }
}

/** The separator that most rows have, or the one that a first line of Excel's such as `sep=;` names. */
export function csvDialect(start: string): { delimiter: string; from_line: number } {
  return { delimiter: likelySeparators(start)[0] as string, from_line: SEP_LINE.test(start) ? 2 : 1 };
}

/** There are several when as many rows have the one as the other. */
export function likelySeparators(start: string): string[] {
  const named = SEP_LINE.exec(start)?.[1];
  if (named) return [named];
  const lines = start
    .slice(0, SAMPLE_LENGTH)
    .replace(/(?<=^\ufeff?|[,;\t\r\n] ?)"(?:[^"]|"")*"/g, '')
    .split(/[\r\n]+/);
  const counts = SEPARATORS.map((separator) => lines.filter((line) => line.includes(separator)).length);
  return SEPARATORS.filter((_, index) => counts[index] === Math.max(...counts));
}
