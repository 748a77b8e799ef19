// IRIs are checked by the grammar of RFC 3987, because the SPARQL store refuses a whole load over one bad IRI.
// The RFC allows non-ASCII spaces, but we do not: JSON-LD readers drop such an IRI in silence.
const UCS =
  '\\u00A1-\\u167F\\u1681-\\u1FFF\\u200B-\\u2027\\u202A-\\u202E\\u2030-\\u205E\\u2060-\\u2FFF\\u3001-\\uD7FF' +
  '\\uF900-\\uFDCF\\uFDF0-\\uFEFE\\uFF00-\\uFFEF\\u{10000}-\\u{1FFFD}\\u{20000}-\\u{2FFFD}\\u{30000}-\\u{3FFFD}';
const PLAIN = `A-Za-z0-9\\-._~!$&'()*+,;=%${UCS}`;
const AUTHORITY = `(?:[${PLAIN}:]*@)?(?:\\[[0-9A-Fa-f:.]+\\]|[${PLAIN}]*)(?::[0-9]*)?`;
const IRI = new RegExp(
  `^[A-Za-z][A-Za-z0-9+.-]*:(?://${AUTHORITY}(?=[/?#]|$)|(?!//))[${PLAIN}:@/?]*(?:#[${PLAIN}:@/?]*)?$`,
  'u',
);
const STRAY_PERCENT = /%(?![0-9A-Fa-f]{2})/;
const NEEDS_ESCAPE = new RegExp(`${STRAY_PERCENT.source}|[^${PLAIN}:@/?]`, 'gu');
const WEB_WITHOUT_HOST = /^https?:(?!\/\/[^/?#:])/i;
// Some parsers remove the segments . and .. and others keep them, so an IRI with one would be read in two ways.
const DOT_SEGMENT = /^[^?#]*\/\.\.?(?:[/?#]|$)/;
/** Most IRIs match this quick pattern, and need no further check. */
const ORDINARY = /^https?:\/\/[a-z][a-z0-9.-]*(?:\/(?!\.)[\w:.=&?-]*)+(?:#\w*)?$/;
const MAX_LENGTH = 65_536;

export function isIri(text: string): boolean {
  if (text.length <= MAX_LENGTH && ORDINARY.test(text)) return true;
  if (text.length > MAX_LENGTH || !IRI.test(text) || WEB_WITHOUT_HOST.test(text)) return false;
  if (text.includes('%') && STRAY_PERCENT.test(text)) return false;
  if (text.includes('/.') && DOT_SEGMENT.test(text)) return false;
  return !text.includes('[') || URL.canParse(text.replace(/^[^:]*/, 'http'));
}

/** Whether a query may name an IRI. Other people's data has IRIs that `isIri` refuses and the SPARQL store takes. */
export function isQueryIri(text: string): boolean {
  return IRI.test(text.replace(/[^\0-\x9f]/g, 'x')) && !STRAY_PERCENT.test(text);
}

/** The IRI that `text` plainly stands for: itself, or itself trimmed and with spaces and the like escaped. */
export function repairIri(text: string): string | undefined {
  if (isIri(text)) return text;
  const trimmed = text.trim();
  if (isIri(trimmed)) return trimmed;
  const [, origin, rest = '', fragment] = /^([a-z]+:\/\/[^/?#\s]+)([/?][^#]*)?(?:#(.*))?$/is.exec(trimmed) ?? [];
  // A line break, or a second URL after a space, leaves it unclear what was meant, so there is no repair.
  if (origin === undefined || /[\0-\x1f]|\s[a-z]+:\/\//i.test(trimmed)) return undefined;
  const escaped = origin + escapePart(rest) + (fragment === undefined ? '' : `#${escapePart(fragment)}`);
  const repaired = DOT_SEGMENT.test(escaped) && URL.canParse(escaped) ? new URL(escaped).href : escaped;
  return isIri(repaired) ? repaired : undefined;
}

function escapePart(part: string): string {
  return part.toWellFormed().replace(NEEDS_ESCAPE, encodeURIComponent);
}
