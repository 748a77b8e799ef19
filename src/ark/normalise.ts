export interface Ark {
  naan: string;
  name: string;
  /** Parts and variants after the name, such as `/c1.v2`; empty when there are none. */
  qualifier: string;
}

/** The characters of a NAAN, and of a check character. */
export const BETANUMERIC = '0123456789bcdfghjkmnpqrstvwxz';

const NAAN = new RegExp(`^[${BETANUMERIC}]+$`);
// A resolver ignores hyphens, and also the dashes and spaces that word processors and line breaks put in their place.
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

/** Gives one key for all spellings of an ARK. Triples keep the published spelling, as RDF compares IRIs as strings. */
export function arkKey({ naan, name, qualifier }: Ark): string {
  return `ark:${naan}/${name}${qualifier}`;
}

/** Gives the key by which the register finds an identifier: an ARK's normal form, or any other IRI unchanged. */
export function identifierKey(iri: string): string {
  const ark = parseArk(iri);
  return ark?.name ? arkKey(ark) : iri;
}
