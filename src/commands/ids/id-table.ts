// The register of identifiers as CSV: what `ids export` writes, and the two kinds of table that `ids import` reads.

import { escapeId } from '../../ark/mint.ts';
import type { PortableEntry } from '../../catalogue/parts/portable.ts';
import { type Renumbering, SET_ASIDE } from '../../catalogue/register/renumbering.ts';
import { MAX_ID_LENGTH } from '../../mapping/mapping.ts';
import { readTable } from '../../support/csv-reader.ts';
import { UserError } from '../../support/errors.ts';
import { damageIn } from './spreadsheet-numbers.ts';

const COLUMNS = [
  'ark',
  'shoulder',
  'id',
  'former_id',
  'status',
  'successor',
  'assigned',
  'changed',
  'known_parts',
] as const;

export type RegisterRow = Partial<Record<(typeof COLUMNS)[number], string>> & { ark: string; id: string };
export type IdTable = { pairs: Renumbering[] } | { register: RegisterRow[] };

/**
 * A spreadsheet would run such a cell as a formula. The apostrophe that prevents it is taken off again at import, and
 * so is one before a number, which says that the number is meant as it is written.
 */
const FORMULA = /^(?:'*[=+@-]|'+\d)/;
const HEADINGS = {
  old: /^(?:old|former|previous|from|oud)/,
  new: /^(?:new|to$|nieuw)/,
  ark: /^(?:ark|pid|uri|iri)/,
  id: /^(?:id|identifier|001|(?:mms|local|record|catalogue)(?:id|identifier|number))$/,
};

export function* registerLines(entries: Iterable<PortableEntry>): Generator<string> {
  yield `${COLUMNS.join(',')}\r\n`;
  for (const {
    iri,
    shoulder,
    localId,
    formerId,
    source,
    takedown,
    successor,
    assignedAt,
    changedAt,
    knownParts = null,
  } of entries) {
    const status = takedown === 'withdrawn' ? 'held' : (takedown ?? (source ? 'live' : 'withdrawn'));
    const id = localId.startsWith(SET_ASIDE) ? '' : localId;
    yield `${[iri, shoulder, id, formerId, status, successor, assignedAt, changedAt, knownParts].map(cellOf).join(',')}\r\n`;
  }
}

function cellOf(value: string | null): string {
  const text = value && FORMULA.test(value) ? `'${value}` : (value ?? '');
  return /[",;\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Reads a table as a spreadsheet saves it. Its headings tell which kind it is; two columns need none. */
export function readIdTable(path: string, text: string, isKnown: (id: string) => boolean = () => false): IdTable {
  const rows = readTable({ path, text })
    .map((row) => row.map((cell) => cell.trim()))
    .filter((row) => row.some(Boolean));
  const keysOf = (row: string[]): string[] => row.map((cell) => cell.toLowerCase().replace(/[\s_.-]/g, ''));
  const under = (first: RegExp, second: RegExp): { keys: string[]; at: number[]; body: string[][] } | undefined => {
    for (const [top, keys] of rows.slice(0, 20).map(keysOf).entries()) {
      // A heading has no number in it but the tag, and "old17" is an identifier.
      const at = [first, second].map((name) =>
        keys.findIndex((key) => name.test(key) && !/\d/.test(key.replace('001', ''))),
      );
      if (!at.includes(-1)) return { keys, at, body: rows.slice(top + 1) };
    }
    return undefined;
  };
  const pairs = under(HEADINGS.old, HEADINGS.new);
  const register = pairs ? undefined : under(HEADINGS.ark, HEADINGS.id);
  const headed = pairs ?? register;
  const long = headed?.body.find((row) => row.slice(headed.keys.length).some(Boolean));
  if (long) {
    throw new UserError(
      `${path}: the row ${JSON.stringify(long.join(','))} has more cells than there are headings. If a spreadsheet ` +
        'has grouped its digits, format the column as text, and fill it again.',
    );
  }
  if (register) {
    const { keys, body } = register;
    const [ark = 0, id = 0] = register.at;
    // An identifier that its ARK spells out is real.
    const isSpelt = (row: string[], at: number): boolean => !!row[at] && !!row[ark]?.includes(escapeId(row[at]));
    for (const at of [id, keys.indexOf('formerid')]) {
      refuseDamage(
        path,
        body.map((row) => (isSpelt(row, at) ? '' : (row[at] ?? ''))),
        isKnown,
      );
    }
    return { register: body.map((row) => registerRow(path, keys, register.at, row)) };
  }

  const body = pairs?.body ?? rows;
  const odd = !pairs && body.find((row) => row.filter(Boolean).length !== 2);
  if (odd || body.length === 0) {
    const found = odd ? `the row ${JSON.stringify(odd.join(', '))} does not have two cells` : 'it has no identifiers';
    throw new UserError(`${path}: ${found}. Head the columns "old" and "new", or "ark" and "id".`);
  }
  const cells = body.map((row) => pairs?.at.map((at) => row[at] ?? '') ?? row.filter(Boolean));
  for (const at of [0, 1])
    refuseDamage(
      path,
      cells.map((row) => row[at] ?? ''),
      isKnown,
    );
  return { pairs: checkedPairs(path, cells) };
}

/** An identifier that the site has already is real, whatever it looks like. */
function refuseDamage(path: string, column: string[], isKnown: (id: string) => boolean): void {
  const filled = column.filter(Boolean);
  const damage = damageIn(filled) && damageIn(filled.filter((cell) => !isKnown(cell)));
  if (!damage) return;
  throw new UserError(
    `${path}: a spreadsheet has ${damage.what} ${damage.cell}. Format the column as text, and fill it again. If the ` +
      `identifier really is that, write it as '${damage.cell}.`,
  );
}

function registerRow(path: string, keys: string[], [ark = 0, id = 0]: number[], row: string[]): RegisterRow {
  const cells = Object.fromEntries(COLUMNS.map((name) => [name, row[keys.indexOf(name.replace('_', ''))]]));
  // A spreadsheet may leave out a row's last, empty cells.
  if (keys.includes('knownparts')) cells.known_parts ??= '';
  return { ...cells, ark: row[ark] ?? '', id: idOf(path, row[id] ?? ''), former_id: idOf(path, cells.former_id ?? '') };
}

function checkedPairs(path: string, rows: string[][]): Renumbering[] {
  const [byOld, byNew] = [new Map<string, string>(), new Map<string, string>()];
  for (const row of rows) {
    const [old = '', next = ''] = row.map((cell) => idOf(path, cell));
    if (!old || !next)
      throw new UserError(`${path}: ${old || next || 'a row'} has no ${old ? 'new' : 'old'} identifier beside it.`);
    if ((byOld.get(old) ?? next) !== next) throw new UserError(`${path}: ${old} has two new identifiers. Keep one.`);
    if ((byNew.get(next) ?? old) !== old) {
      throw new UserError(
        `${path}: ${byNew.get(next)} and ${old} both become ${next}. Keep one, and give the other a successor with "pressmark withdraw".`,
      );
    }
    byOld.set(old, next);
    byNew.set(next, old);
  }
  return [...byOld].map(([old, next]) => ({ old, new: next }));
}

function idOf(path: string, cell: string): string {
  if (cell.length > MAX_ID_LENGTH || /[\0-\x1f]/.test(cell)) {
    throw new UserError(
      `${path}: ${JSON.stringify(cell.slice(0, 60))} is too long for an identifier, or holds a control character.`,
    );
  }
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
