import isbn3 from 'isbn3';

interface Isbn {
  /** The ten-digit form, with hyphens. An ISBN that starts with 979 has none. */
  short: string | undefined;
  long: string;
  checks: boolean;
}

/** Reads an ISBN of a registered range, whatever its check digit and whatever words are around it. */
export function readIsbn(text: string): Isbn | undefined {
  const digits = text.toUpperCase().replace(/[^0-9X]/g, '');
  if (!/^(?:97[89])?[0-9]{9}[0-9X]$/.test(digits)) return undefined;
  const stem = (digits.length === 10 ? '978' : '') + digits.slice(0, -1);
  const sum = [...stem].reduce((total, digit, i) => total + Number(digit) * (i % 2 === 0 ? 1 : 3), 0);
  const isbn = isbn3.parse(`${stem}${(10 - (sum % 10)) % 10}`);
  if (isbn === null) return undefined;
  return { short: isbn.isbn10h, long: isbn.isbn13h, checks: digits === isbn.isbn13 || digits === isbn.isbn10 };
}

/** Gives an ISSN with its hyphen, null if its check digit is wrong, and undefined if the text is no ISSN. */
export function readIssn(text: string): string | null | undefined {
  const digits = text.toUpperCase().replace(/[^0-9X]/g, '');
  if (!/^[0-9]{7}[0-9X]$/.test(digits)) return undefined;
  const sum = [...digits].reduce((total, digit, i) => total + (digit === 'X' ? 10 : Number(digit)) * (8 - i), 0);
  return sum % 11 === 0 ? `${digits.slice(0, 4)}-${digits.slice(4)}` : null;
}

export function isUri(text: string): boolean {
  if (/^[^:]*:\/{4}/.test(text)) return false;
  return /^[a-z][a-z0-9+.-]*:[\w:/?#[\]@!$&'()*+,;=.~%-]*$/i.test(text) && !/%(?![0-9a-f]{2})/i.test(text);
}

const LABEL = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/i;

/** Whether the text is a URI of one of the schemes, whose host is an IPv4 address or a full domain name. */
export function isWebUri(text: string, schemes: string[]): boolean {
  const [, scheme = '', host = ''] = /^(\w+):\/\/([^/?#:]+)(?::[0-9]+)?(?:[/?#]|$)/.exec(text) ?? [];
  if (!schemes.includes(scheme.toLowerCase()) || !isUri(text)) return false;
  const labels = host.replace(/\.$/, '').split('.');
  if (labels.length === 4 && labels.every((label) => /^(?:0|[1-9][0-9]*)$/.test(label) && Number(label) < 256))
    return true;
  return (
    labels.length > 1 &&
    labels.every((label) => LABEL.test(label)) &&
    /^(?:[a-z]{2,}|xn--.+)$/i.test(labels.at(-1) ?? '')
  );
}
