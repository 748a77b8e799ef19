// Runs a source's queries, the innermost first, and nests the rows of each under those of its parent.

import type { Query } from '../../site/sql-settings.ts';
import { didYouMean, messageOf, UserError, type Warn } from '../../support/errors.ts';
import { sqliteCode } from '../../support/sqlite.ts';
import type { ChildRows } from './child-rows.ts';
import type { Cell, Column, Page, Snapshot } from './database.ts';

const BEFORE_FIRST_WORD = /^(?:[\s(]|--.*|\/\*[\s\S]*?\*\/)*/;

interface Nesting {
  snapshot: Snapshot;
  childRows: ChildRows;
  /** Gives the file and line of a setting below `sql`. */
  place(...keys: string[]): string;
  warn: Warn;
}

/** Given a query's columns, it returns the function that takes each page of rows, both as cells and as JSON objects. */
type Receiver = (columns: Column[]) => (rows: Cell[][], objects: string[]) => void;

/** An error whose message already names the file and line. */
class PlacedError extends UserError {}

/** `at` is the path of the query's settings, below `sql`. */
export async function nest(settings: Query, at: string[], nesting: Nesting, receiver: Receiver): Promise<void> {
  const { snapshot, childRows, place, warn } = nesting;
  // A read-only transaction would still let a statement end it, or write to another file.
  if (!/^(select|with|values|table)\b/i.test(settings.query.replace(BEFORE_FIRST_WORD, ''))) {
    throw new UserError(`${place(...at, 'query')}: a query must be a SELECT. Pressmark only reads the database.`);
  }
  const children = Object.entries(settings.children).map(([name, child]) => {
    const path = [...at, 'children', name];
    return { ...child, name, path, id: JSON.stringify(path), hasRows: false, isUsed: false };
  });
  for (const child of children) {
    await nest(child, child.path, nesting, (columns) => {
      const keyOf = keyer(columns, Object.keys(child.on), 'this query', place(...child.path, 'on'));
      return (rows, objects) => {
        child.hasRows ||= rows.length > 0;
        for (const [i, key] of rows.map(keyOf).entries()) if (key) childRows.add(child.id, key, objects[i] as string);
      };
    });
  }

  const prepare = (columns: Column[]): ((page: Page) => void) => {
    const names = [...columns, ...children].map(({ name }) => name);
    const repeated = names.find((name, i) => names.indexOf(name) < i);
    if (repeated !== undefined) {
      throw new UserError(`two columns or child queries are named "${repeated}". Rename the column with AS`);
    }
    const labels = names.map((name) => `${JSON.stringify(name)}:`);
    const lists = children.map((child) => {
      const keyOf = keyer(columns, Object.values(child.on), 'its parent', place(...child.path, 'on'));
      return (row: Cell[]): string => {
        const key = keyOf(row);
        const found = key && childRows.find(child.id, key);
        if (found) child.isUsed = true;
        return `[${found ?? ''}]`;
      };
    });
    const objectOf = (row: Cell[]): string => {
      const cells = [...row, ...lists.map((list) => list(row))];
      return `{${cells.flatMap((cell, i) => (cell === undefined ? [] : labels[i] + cell))}}`;
    };
    const receive = receiver(columns);
    return ({ rows }) => receive(rows, rows.map(objectOf));
  };

  try {
    let take: ((page: Page) => void) | undefined;
    for await (const page of snapshot.read(settings.query)) {
      take ??= prepare(page.columns);
      take(page);
    }
  } catch (error) {
    if (error instanceof PlacedError || !(error instanceof UserError || sqliteCode(error))) throw error;
    throw new UserError(`${place(...at, 'query')}: ${messageOf(error).replace(/(?<![.?])$/, '.')}`);
  }
  for (const { hasRows, isUsed, path } of children) {
    if (hasRows && !isUsed) warn('No row of a child query belongs to a parent; check its "on"', place(...path, 'on'));
  }
}

/** What a row is joined on: the text of these columns, so that 7 joins with '7'. NULL joins with nothing. */
function keyer(columns: Column[], wanted: string[], whose: string, place: string): (row: Cell[]) => string | undefined {
  const names = columns.map(({ name }) => name);
  const positions = wanted.map((name) => {
    if (names.includes(name)) return names.indexOf(name);
    const remedy = didYouMean(name, names) || ` It has: ${names.join(', ')}.`;
    throw new PlacedError(`${place}: ${whose} has no column "${name}".${remedy}`);
  });
  return (row) => {
    const parts = positions.map((i) => {
      const cell = columns[i]?.isDecimal ? row[i]?.replace(/\.0*"$|(\.\d*[1-9])0*"$/, '$1"') : row[i];
      return cell === undefined || cell.startsWith('"') ? cell : `"${cell}"`;
    });
    return parts.includes(undefined) ? undefined : parts.join(', ');
  };
}
