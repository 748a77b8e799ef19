import { parse } from 'csv-parse/sync';
import { csvDialect } from '../support/csv-reader.ts';
import { didYouMean, messageOf, UserError, type Warn } from '../support/errors.ts';

export const COLUMNS = [
  ...['shapeID', 'shapeLabel', 'field', 'propertyID', 'propertyLabel', 'mandatory', 'repeatable', 'valueNodeType'],
  ...['valueDataType', 'valueShape', 'valueConstraint', 'valueConstraintType', 'default', 'internal', 'indexed'],
  ...['stored', 'facet', 'dublinCore', 'note', 'propertyLabel@en', 'propertyLabel@nl'],
] as const;

export type Row = Record<(typeof COLUMNS)[number], string> & {
  /** `file:line` */
  place: string;
};

/** The rows of a model table as a spreadsheet saves it: in any order of columns, and below any title. */
export function readSheet({ path, text }: { path: string; text: string }, warn: Warn): Row[] {
  if (text.includes('\0')) throw new UserError(`${path} is not a text table. Save it as "CSV UTF-8".`);
  const lines = parseLines(text.normalize(), path);
  const top = lines.findIndex(({ record }) => record.some((cell) => keyOf(cell) === 'propertyid'));
  const headings = lines[top]?.record;
  if (!headings) throw new UserError(`${path}: no row has the heading "propertyID", which a model table needs.`);

  const keys = headings.map(keyOf);
  for (const [index, heading] of headings.entries()) {
    if (!COLUMNS.some((column) => keyOf(column) === keys[index])) {
      // Columns of the user's own are welcome, but a misspelt "internal" would publish a field.
      const hint = didYouMean(heading, COLUMNS);
      if (hint && /"internal"/.test(hint)) throw new UserError(`${path}: there is no column "${heading}".${hint}`);
      if (hint && heading) warn('A column of the model was ignored', `${path}: "${heading}".${hint}`);
    } else if (keys.indexOf(keys[index] as string) < index) {
      throw new UserError(`${path}: two columns are headed "${heading}". Keep one.`);
    }
  }
  const rows = lines.slice(top + 1).map(({ record, info }): Row => {
    const place = `${path}:${info.lines}`;
    if (record.slice(headings.length).some(Boolean)) {
      throw new UserError(`${place}: the row has more cells than there are headings. Put text with a comma in quotes.`);
    }
    const cells = COLUMNS.map((column) => [column, record[keys.indexOf(keyOf(column))]?.trim() ?? '']);
    return { ...Object.fromEntries(cells), place };
  });
  checkShapeNames(rows);
  return rows;
}

/** "Object" and "OBJECT" would be two shapes, and the fields of the second would never be published. */
function checkShapeNames(rows: Row[]): void {
  const spellings = new Map<string, string>();
  for (const { shapeID, place } of rows) {
    const key = shapeID.normalize('NFKC').toLowerCase();
    const earlier = spellings.get(key) ?? shapeID;
    if (earlier !== shapeID) {
      throw new UserError(`${place}: the shapeID "${shapeID}" is written "${earlier}" above. Spell it in one way.`);
    }
    spellings.set(key, shapeID);
  }
}

function keyOf(heading: string): string {
  return heading.toLowerCase().replace(/[\s_-]/g, '');
}

function parseLines(text: string, path: string): { record: string[]; info: { lines: number } }[] {
  const headings = /^.*property[ _-]?id.*$/im.exec(text)?.[0] ?? '';
  try {
    return parse(text, {
      info: true,
      trim: true,
      delimiter: csvDialect(headings).delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
    }) as never;
  } catch (error) {
    throw new UserError(`${path}: ${messageOf(error)}.`);
  }
}
