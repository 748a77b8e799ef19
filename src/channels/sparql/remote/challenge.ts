// Basic (RFC 7617) and Digest (RFC 7616) authentication, as the server asks.
import { hash, randomBytes } from 'node:crypto';

const HASHES = new Map([
  ['MD5', 'md5'],
  ['SHA-256', 'sha256'],
  ['SHA-512-256', 'sha512-256'],
]);
/** Matches a parameter of the header WWW-Authenticate, or else the name of a scheme. */
const PART = /([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

export type Account = Record<'username' | 'password', string>;

/** Gives the header `Authorization` for a POST to an address. */
export type Authorise = (url: URL) => string;

/** Answers a challenge, unless no scheme is supported. Digest is preferred, since it does not show the password. */
export function answerChallenge(header: string, account: Account): Authorise | undefined {
  const challenges: Record<string, string>[] = [];
  for (const [, name = '', quoted, bare] of header.matchAll(PART)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) challenges.push({ scheme: name.toLowerCase() });
    else Object.assign(challenges.at(-1) ?? {}, { [name.toLowerCase()]: value });
  }
  const digest = challenges.find((challenge) => challenge.scheme === 'digest' && hashNameOf(challenge));
  if (digest) return digester(digest, account);
  if (!challenges.some(({ scheme }) => scheme === 'basic')) return undefined;
  return () => `Basic ${Buffer.from(`${account.username}:${account.password}`).toString('base64')}`;
}

function hashNameOf({ algorithm = 'MD5' }: Record<string, string>): string | undefined {
  return HASHES.get(algorithm.toUpperCase().replace(/-SESS$/, ''));
}

function digester(challenge: Record<string, string>, account: Account): Authorise {
  const { realm = '', nonce = '', opaque, qop, algorithm = 'MD5' } = challenge;
  const digest = (...parts: string[]): string => hash(hashNameOf(challenge) as string, parts.join(':'));
  const cnonce = randomBytes(12).toString('hex');
  const secret = digest(account.username, realm, account.password);
  const key = /-sess$/i.test(algorithm) ? digest(secret, nonce, cnonce) : secret;
  // A header is sent as Latin-1, one byte for each character.
  const username = Buffer.from(account.username).toString('latin1');
  let uses = 0;
  return ({ pathname, search }) => {
    const [uri, nc] = [pathname + search, (++uses).toString(16).padStart(8, '0')];
    const response = digest(key, nonce, ...(qop ? [nc, cnonce, 'auth'] : []), digest('POST', uri));
    const quoted = Object.entries({ username, realm, nonce, uri, response, opaque, cnonce: qop && cnonce }).flatMap(
      ([name, value]) => (value === undefined ? [] : `${name}="${value.replace(/["\\]/g, '\\$&')}"`),
    );
    return `Digest ${[...quoted, `algorithm=${algorithm}`, ...(qop ? ['qop=auth', `nc=${nc}`] : [])].join(', ')}`;
  };
}
