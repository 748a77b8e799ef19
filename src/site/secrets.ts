// Settings name secrets as env:NAME. They are read only when needed, so that a site can be inspected without them.
import { unescape as percentDecoded } from 'node:querystring';
import { UserError } from '../support/errors.ts';
import type { Remote } from '../support/secrets.ts';

export const ENV_REFERENCE = /^env:[A-Za-z_]\w*$/;

interface Credentials {
  username?: string;
  password?: string;
  token?: string;
}

/** A web address with no user name or password in it. */
export function isRemoteAddress(url: string): boolean {
  return /^https?:\/\/[^/?#@]+(?:[/?#]|$)/.test(url) && URL.canParse(url);
}

export function isDatabaseAddress(url: string): boolean {
  return /^postgres(?:ql)?:\/\/[^/?#]*(?:[/?][^#]*)?$/.test(url) && URL.canParse(url);
}

/** Reads the secret that env:NAME refers to. `place` is where the setting stands. */
export function secretOf(reference: string, place: string): string {
  const name = reference.slice('env:'.length);
  const value = process.env[name]?.trim();
  if (!value) throw new UserError(`${place}: the environment variable ${name} is not set.`);
  if (/[\0-\x1f\x7f]/.test(value)) throw new UserError(`${place}: ${name} holds a line break or control character.`);
  return value;
}

/** Reads settings that may be env:NAME, and adds those that are to `secrets`. */
function readerInto(secrets: string[], place: string): (value: string) => string {
  return (value) => {
    if (!ENV_REFERENCE.test(value)) return value;
    secrets.push(secretOf(value, place));
    return secrets.at(-1) as string;
  };
}

/** A PostgreSQL server, with the credentials in its `url`. */
export function databaseOf(address: string, { username, password }: Credentials, place: string): Remote {
  const secrets: string[] = [];
  const read = readerInto(secrets, place);
  const given = read(address);
  if (!isDatabaseAddress(given)) {
    throw new UserError(
      `${place}: ${address} must hold an address such as postgresql://user:password@host/database. ` +
        'In a password, write # as %23, / as %2F and ? as %3F.',
    );
  }
  const url = new URL(given);
  secrets.push(percentDecoded(url.password), url.searchParams.get('password') ?? '');
  if (username) url.searchParams.set('user', read(username));
  if (password) url.searchParams.set('password', read(password));
  return { url: url.href, shownAs: address.replace(/\?.*/s, ''), secrets };
}

export function remoteOf(address: string, { username, password, token }: Credentials, place: string): Remote {
  const secrets: string[] = [];
  const read = readerInto(secrets, place);
  const url = read(address);
  if (!isRemoteAddress(url)) {
    throw new UserError(`${place}: ${address} must hold a web address, without a user name or password in it.`);
  }
  // An error page may quote any part of a secret address.
  if (url !== address) secrets.push(...url.split(/[/?&=]/).filter((part) => part.length >= 8));
  let authorization = token && `Bearer ${read(token)}`;
  if (authorization && /[^ -~]/.test(authorization)) throw new UserError(`${place}: ${token} must hold ASCII alone.`);
  if (username) {
    const basic = Buffer.from(`${read(username)}:${read(password ?? '')}`).toString('base64');
    secrets.push(basic);
    authorization = `Basic ${basic}`;
  }
  return { url, shownAs: address.replace(/\?.*/s, ''), authorization, secrets };
}
