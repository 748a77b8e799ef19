import pg from 'pg';
import Cursor from 'pg-cursor';
import { messageOf, UserError } from '../../support/errors.ts';
import { type Remote, withoutSecrets } from '../../support/secrets.ts';
import { PAGE_ROWS, type Page, type Snapshot } from './database.ts';
import { convertersOf, type DerivedType, isDecimal, TYPES_QUERY } from './postgres-values.ts';

const CONNECT_MS = 30_000;
const AS_TEXT = { rowMode: 'array', types: { getTypeParser: () => (text: string) => text } } as const;
const BEGIN = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL DateStyle = ISO; SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 3;
  SET LOCAL lock_timeout = '60s'`;

const REFUSALS: Record<string, string> = {
  '28P01': 'the user name or password is wrong',
  '28000': 'the server does not admit this user from this machine',
  '3D000': 'the server has no such database',
  '42501': 'this user may not use the database',
  '53300': 'the server has too many connections',
};

type Row = (string | null)[];

/** `place` is where the address is set. */
export async function openPostgres(remote: Remote, place: string): Promise<Snapshot> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client({
      connectionString: remote.url,
      connectionTimeoutMillis: CONNECT_MS,
      keepAlive: true,
      fallback_application_name: 'Pressmark',
    });
    // A lost connection fails the query too. Without a listener it would end the process.
    client.on('error', () => {});
    await client.connect();
    await client.query(BEGIN);
    const { rows } = await client.query<DerivedType>({ text: TYPES_QUERY, ...AS_TEXT });
    return snapshotOf(client, rows, remote);
  } catch (error) {
    await client?.end();
    throw new UserError(`${place}: cannot connect to ${remote.shownAs}: ${refusalOf(error, remote)}.`);
  }
}

/** By its code if it has one, since such messages quote parts of the address. */
function refusalOf(error: unknown, { secrets }: Remote): string {
  const { code } = error as { code?: string };
  if (code) return REFUSALS[code] ?? `the connection failed (${code})`;
  const message = messageOf(error);
  return /password must be/.test(message) ? 'the server asks for a password' : withoutSecrets(message, secrets);
}

function snapshotOf(client: pg.Client, types: DerivedType[], remote: Remote): Snapshot {
  const converterOf = convertersOf(types);

  async function* read(query: string): AsyncGenerator<Page> {
    const cursor = client.query(new Cursor<Row>(query, [], AS_TEXT));
    const next = (): Promise<{ rows: Row[]; fields: pg.FieldDef[] }> =>
      new Promise((resolve, reject) => {
        cursor.read(PAGE_ROWS, (error, rows, result) =>
          error ? reject(explain(error, query, remote)) : resolve({ rows, fields: result?.fields ?? [] }),
        );
      });
    let { rows, fields } = await next();
    const columns = fields.map(({ name, dataTypeID }) => ({ name, isDecimal: isDecimal(dataTypeID) }));
    const converters = fields.map(({ dataTypeID }) => converterOf(dataTypeID));
    do {
      yield {
        columns,
        rows: rows.map((row) => row.map((text, i) => (text === null ? undefined : converters[i]?.(text)))),
      };
      ({ rows } = await next());
    } while (rows.length > 0);
  }

  // This also closes a cursor that was left early, and rolls the transaction back.
  return { read, close: () => client.end() };
}

function explain(error: Error, query: string, remote: Remote): UserError {
  if (!(error instanceof pg.DatabaseError)) return new UserError(`the connection to ${remote.shownAs} was lost`);
  const { message, position, hint } = error;
  const line = [...query].slice(0, Number(position)).filter((character) => character === '\n').length + 1;
  const where = position && query.includes('\n') ? `, in line ${line} of the query` : '';
  return new UserError(withoutSecrets(`${message}${where}.${hint ? ` ${hint}` : ''}`, remote.secrets));
}
