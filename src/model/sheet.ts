import { checkRow, findTable, foldName } from '../support/csv-reader.ts';
import { didYouMean, UserError, type Warn } from '../support/errors.ts';

export const COLUMNS = [
  ...['shapeID', 'shapeLabel', 'field', 'propertyID', 'propertyLabel', 'mandatory', 'repeatable', 'valueNodeType'],
  ...['valueDataType', 'valueShape', 'valueConstraint', 'valueConstraintType', 'default', 'internal', 'indexed'],
  ...['stored', 'facet', 'dublinCore', 'note', 'propertyLabel@en', 'propertyLabel@nl'],
] as const;

export type ModelRow = Record<(typeof COLUMNS)[number], string> & {
  /** `file:line` */
  place: string;
};

/** The rows of a model table as a spreadsheet saves it: in any order of columns, and below any title. */
export function readSheet({ path, text }: { path: string; text: string }, warn: Warn): ModelRow[] {
  const table = findTable({ path, text: text.normalize() }, (keys) => keys.includes('propertyid'));
  if (!table) throw new UserError(`${path}: no row has the heading "propertyID", which a model table needs.`);
  const { header, keys } = table;
  for (const [index, heading] of header.cells.entries()) {
    if (!COLUMNS.some((column) => foldName(column) === keys[index])) {
      // Columns of the user's own are welcome, but a misspelt "internal" would publish a field.
      const hint = didYouMean(heading, COLUMNS);
      if (hint && /"internal"/.test(hint)) throw new UserError(`${path}: there is no column "${heading}".${hint}`);
      if (hint && heading) warn('A column of the model was ignored', `${path}: "${heading}".${hint}`);
    } else if (keys.indexOf(keys[index] as string) < index) {
      throw new UserError(`${path}: two columns are headed "${heading}". Keep one.`);
    }
  }
  const places = COLUMNS.map((column) => keys.indexOf(foldName(column)));
  const rows = table.rows.map((row): ModelRow => {
    const place = `${path}:${row.line}`;
    const { cells } = checkRow(place, row, header);
    const named = COLUMNS.map((column, i) => [column, cells[places[i] as number] ?? '']);
    return { ...Object.fromEntries(named), place };
  });
  checkShapeNames(rows);
  return rows;
}

/** Refuses shape names that differ as "Object" and "OBJECT" do, as the second shape would never be published. */
function checkShapeNames(rows: ModelRow[]): void {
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
