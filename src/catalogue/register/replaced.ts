// What a restore needs from the catalogue that it replaces.
import { UserError, type Warn } from '../../support/errors.ts';
import { type Sqlite, sqliteCode } from '../../support/sqlite.ts';
import { Catalogue } from '../catalogue.ts';
import { cataloguePath, openCatalogue } from '../open.ts';
import { isMirror, mirrorRefusal } from '../role.ts';
import { saveRegister } from './saved.ts';

export const UNREADABLE = 'The catalogue that is replaced could not be read';
export const IN_USE = 'The site is in use. Stop "pressmark serve" and any publish first.';

/** Opens the catalogue so that no other program can, and saves its whole register. It gives nothing if it is damaged. */
export function openReplaced(data: string, registerPath: string, warn: Warn): Catalogue | undefined {
  let database: Sqlite | undefined;
  try {
    database = openCatalogue(data);
    database.exec('PRAGMA busy_timeout = 1000; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    const [check] = database.all<{ quick_check: string }>("PRAGMA quick_check('records')");
    if (check?.quick_check !== 'ok') throw new UserError(`${cataloguePath(data)} is damaged.`);
    saveRegister(database, registerPath);
    if (!isMirror(database)) return new Catalogue(database);
  } catch (error) {
    database?.close();
    if (sqliteCode(error) === 'SQLITE_BUSY') throw new UserError(IN_USE);
    warn(UNREADABLE, cataloguePath(data));
    return undefined;
  }
  database.close();
  throw mirrorRefusal(data);
}
