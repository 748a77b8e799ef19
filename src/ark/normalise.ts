export interface Ark {
  naan: string;
  name: string;
  /** Parts and variants after the name, such as `/c1.v2`; empty when there are none. */
  qualifier: string;
}

/** The characters of a NAAN, and of a check character. */
export const BETANUMERIC = '0123456789bcdfghjkmnpqrstvwxz';

const NAAN = new RegExp(`^[${BETANUMERIC}]+$`);
// Hyphens, and what a word processor or a line break makes of them.
const IGNORED = /[-\u2010-\u2015\s]|%E2%80%9[0-5]|%20|%0[9AD]/g;

export function isNaan(text: string): boolean {
  return NAAN.test(text);
}

/** Reads an ARK, bare or in a URL, by the normalisation steps of the ARK specification. */
export function parseArk(text: string): Ark | undefined {
  const body = /(?:^|\/)ark:\/?([^?#]*)/i.exec(text)?.[1];
  if (body === undefined) return undefined;
  const plain = body
    .replace(/%[0-9a-f]{2}/gi, (octet) => octet.toUpperCase())
    .replace(IGNORED, '')
    .replace(/([/.])[/.]+/g, '$1')
    .replace(/^[/.]|[/.]$/g, '');
  const [, given = '', name = '', rest = ''] = /^([^/.]*)(?:\/([^/.]*)(.*))?$/s.exec(plain) ?? [];
  const naan = given.toLowerCase();
  if (!isNaan(naan)) return undefined;
  const parts = rest.match(/\/[^/.]+/g) ?? [];
  const variants = rest.match(/\.[^/.]+/g) ?? [];
  return { naan, name, qualifier: [...parts, ...variants].join('') };
}

/** Takes back the percent-encoding that mail programs and HTTP clients give the signs in the ARKs that we mint. */
export function withPlainSigns({ naan, name, qualifier }: Ark): Ark {
  const plain = (text: string): string =>
    text.replace(/%[2-7][0-9A-F]/g, (octet) => /[\w=~*+@$]/.exec(decodeURIComponent(octet))?.[0] ?? octet);
  return { naan, name: plain(name), qualifier: plain(qualifier) };
}

/** Equal for equal ARKs. For look-up only: RDF compares IRIs as strings, so triples keep the published spelling. */
export function arkKey({ naan, name, qualifier }: Ark): string {
  return `ark:${naan}/${name}${qualifier}`;
}

/** What an identifier is filed under: its normal form if it is an ARK, else itself. */
export function identifierKey(iri: string): string {
  const ark = parseArk(iri);
  return ark?.name ? arkKey(ark) : iri;
}
