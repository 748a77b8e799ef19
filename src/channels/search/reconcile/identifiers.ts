// Recognises ISBNs, OCLC numbers and other standard numbers in the forms in which people paste them.
import ISBN from 'isbn3';

const SCHEME = /^(urn:is[bs]n:|info:(doi|lccn)\/|https?:\/\/(dx\.)?doi\.org\/|(isbn(-1[03])?|issn|doi|lccn)\b:?)\s*/i;
const OCLC = /^(?:\(OCoLC\) ?(?:oc[mn]|on)?|oc[mn])0*(\d+)$/i;

/** Lists the ways in which a record may spell a number. The first is the same for every spelling of that number. */
export function spellingsOf(given: string): string[] {
  const oclc = OCLC.exec(given.trim())?.[1];
  if (oclc) return [`http://www.worldcat.org/oclc/${oclc}`];
  const text = given.trim().replace(SCHEME, '').toLowerCase();
  const digits = text.replace(/[\s-]/g, '');
  if (!/^(\d{3})?\d{9}[\dx]$/.test(digits)) return [text];
  const isbn = ISBN.parse(digits.toUpperCase());
  return isbn ? [isbn.isbn13, isbn.isbn10].flatMap((one) => one ?? []) : [digits, text];
}

export function isSameNumber(a: string, b: string): boolean {
  return spellingsOf(a)[0] === spellingsOf(b)[0];
}
