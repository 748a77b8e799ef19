// Stores keep many literals as values, and give them back altered: Virtuoso makes "-044" of the year "-0044", rounds
// the coordinates of WKT, and cannot delete a duration. So a literal that might not survive is stored with a substitute
// datatype, which no store interprets.
import { isIri } from '../../../rdf/iri.ts';
import { makeLiteral } from '../../../rdf/literal.ts';
import { isBlank, type Literal, type Term, type Triple, XSD } from '../../../rdf/terms.ts';
import { quote } from '../../../support/serialiser.ts';
import type { Binding } from '../rows.ts';
import { BLANK_PREFIX, isBlankLabel } from '../terms.ts';

export const SUBSTITUTE = 'urn:pressmark:type:';

const YEAR = String.raw`(?!0000)\d{4}`;
const DAY = String.raw`${YEAR}-\d\d-\d\d`;
const ZONE = String.raw`(Z|[+-](0\d|1[0-3]):[0-5]\d)?`;
const DIGITS = String.raw`(?!-0$)-?(?=[\d.]{1,16}$)\d{1,15}(\.\d+)?`;

/** The literals that keep their datatype, by the form of their text. */
const PLAIN = new Map(
  Object.entries({
    boolean: 'true|false',
    integer: String.raw`-?\d{1,18}`,
    decimal: DIGITS,
    double: DIGITS,
    float: DIGITS,
    gYear: YEAR + ZONE,
    gYearMonth: `${YEAR}-(0[1-9]|1[0-2])${ZONE}`,
    date: DAY + ZONE,
    dateTime: String.raw`${DAY}T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d{1,6})?${ZONE}`,
  }).map(([name, form]) => [XSD + name, new RegExp(`^(${form})$`)]),
);

export function needsSubstitute({ text, datatype }: Literal): boolean {
  if (!datatype) return false;
  if (!PLAIN.get(datatype)?.test(text)) return true;
  const day = /^\d{4}-\d\d-\d\d(?!:)/.exec(text)?.[0];
  return day !== undefined && !new Date(day).toJSON()?.startsWith(day);
}

/** Quotes a text, also for stores that replace \u escapes before parsing and would see a quote in \\u0022. */
export function quoted(text: string): string {
  const plain = quote(text);
  if (!plain.includes('\\\\')) return plain;
  return plain.replace(/\\\\([uU])?/g, (all, u) => (u ? `\\\\\\u00${u.charCodeAt(0).toString(16)}` : all));
}

/** Writes a valid term as the store has it, in the syntax that N-Triples and SPARQL share. */
export function storedTerm(term: Term): string {
  if (typeof term === 'string') return isBlank(term) ? `<${BLANK_PREFIX}${term.slice(2)}>` : `<${term}>`;
  if (term.language) return `${quoted(term.text)}@${term.language}`;
  if (!term.datatype) return quoted(term.text);
  return `${quoted(term.text)}^^<${needsSubstitute(term) ? SUBSTITUTE : ''}${term.datatype}>`;
}

export function storedLine([subject, predicate, object]: Triple): string {
  return `${storedTerm(subject)} <${predicate}> ${storedTerm(object)} .\n`;
}

/** Turns a term of the store's answer back into ours. An invalid one, which a query has made, gives nothing. */
export function termIn(binding: Binding | undefined): Term | undefined {
  if (!binding) return undefined;
  const value = String(binding.value);
  if (binding.type === 'bnode') return `_:made${Buffer.from(value).toString('hex')}`;
  if (binding.type === 'uri') {
    const label = value.startsWith(BLANK_PREFIX) ? value.slice(BLANK_PREFIX.length) : '';
    return isBlankLabel(label) ? `_:${label}` : isIri(value) ? value : undefined;
  }
  const { 'xml:lang': language, datatype } = binding;
  return makeLiteral(value, {
    language,
    datatype: datatype?.startsWith(SUBSTITUTE) ? datatype.slice(SUBSTITUTE.length) : datatype,
  });
}
