import { repairIri } from '../rdf/iri.ts';
import { makeLiteral } from '../rdf/literal.ts';
import { expandName, type Literal, type Term, XSD } from '../rdf/terms.ts';
import { didYouMean, messageOf, UserError, type Warn } from '../support/errors.ts';
import { isObject, type Value } from '../support/record.ts';
import type { Constraint, ModelField } from './model.ts';

/** Text without these characters is in NFC, and is a valid literal as it is. */
const UNUSUAL = /[^ -\u02ff]/;

/** Turns a field's value into an RDF term. The value is text, or an object with a `uri`, a `label` or both. */
export function termOf(field: ModelField, value: Value, warn: Warn): Term | undefined {
  const term = uncheckedTerm(field, value, warn);
  if (term === undefined) return undefined;
  const isTyped = typeof term === 'string' || !field.datatype || isOfType(term.text, field.datatype);
  if (isTyped && (!field.constraint || satisfies(term, field.constraint))) return term;
  warn(`A value that the model does not allow in "${field.name}" was left out`, textOfTerm(term));
  return undefined;
}

function uncheckedTerm({ name, valueKind, datatype }: ModelField, value: Value, warn: Warn): Term | undefined {
  if (typeof value !== 'object') return valueKind === 'link' ? linkOf(value, warn) : literalOf(value, datatype);
  if (value === null) return undefined;
  if (!isObject(value) || (value.uri == null && value.label == null)) {
    const isEmpty = Object.keys(value).every((key) => key === 'record' || key === 'part');
    if (!isEmpty) warn(`A value of "${name}" is neither text nor a link, and was left out`, JSON.stringify(value));
    return undefined;
  }
  const link = valueKind === 'text' ? undefined : linkOf(value.uri, warn);
  if (link || valueKind === 'link') return link;
  const literal = literalOf(value.label, datatype);
  const language = textOf(value.language);
  if (!literal || !language || datatype) return literal;
  const tagged = makeLiteral(literal.text, { language });
  if (!tagged) warn('A language tag is not valid, and was left out', language);
  return tagged ?? literal;
}

export function linkOf(value: Value | undefined, warn: Warn): string | undefined {
  const text = textOf(value);
  if (!text) return undefined;
  // `dct:Text` is expanded, but `geo:52.4,4.9` is not: it is a whole IRI, although `geo` is also a prefix.
  const full = text.startsWith('http') || !/^\w+:[A-Za-z]/.test(text) ? text : expandName(text);
  const iri = repairIri(full);
  if (!iri) warn('A link is not a valid IRI, and was left out', text);
  else if (iri !== full) warn('A link was repaired', text);
  return iri;
}

export function literalOf(value: Value | undefined, datatype?: string): Literal | undefined {
  const text = textOf(value);
  const isUsual = !UNUSUAL.test(text);
  if (isUsual && !datatype) return text ? { text } : undefined;
  const literal = makeLiteral(isUsual ? text : text.normalize('NFC'), { datatype });
  return literal?.text ? literal : undefined;
}

export function textOf(value: Value | undefined): string {
  if (typeof value === 'string') return value.trim();
  return value == null || typeof value === 'object' ? '' : String(value).trim();
}

export function textOfTerm(term: Term): string {
  return typeof term === 'string' ? term : term.text;
}

const BOUNDS = ['minLength', 'maxLength', 'minInclusive', 'maxInclusive'] as const;
const KINDS = ['picklist', 'IRIstem', 'pattern', 'languageTag', ...BOUNDS];

export function parseConstraint(type: string, text: string, holdsLinks: boolean): Constraint {
  const kind = KINDS.find((one) => one.toLowerCase() === type.toLowerCase());
  const values = text.split(/[,;|]/.test(text) ? /\s*[,;|]\s*/ : /\s+/).filter(Boolean);
  if (kind === 'picklist') return { kind, values: holdsLinks ? values.map(expandName) : values };
  if (kind === 'languageTag') return { kind, values: values.map((tag) => tag.replace('@', '').toLowerCase()) };
  if (kind === 'pattern') return patternOf(text.replace(/^\/(.*)\/$/, '$1'));
  if (kind === 'IRIstem') {
    return patternOf(`^(${values.map((stem) => expandName(stem).replace(/[.?*+()[\]]/g, '\\$&')).join('|')})`);
  }
  const bounded = BOUNDS.find((one) => one === kind);
  if (!bounded) {
    throw new UserError(`valueConstraintType "${type}" is not one of ${KINDS.join(', ')}.${didYouMean(type, KINDS)}`);
  }
  if (!/^-?\d+(\.\d+)?$/.test(text)) throw new UserError(`${kind} needs a number such as 12 or 0.5, not "${text}".`);
  return { kind: bounded, bound: Number(text) };
}

function patternOf(source: string): Constraint {
  try {
    return { kind: 'pattern', pattern: new RegExp(source) };
  } catch (error) {
    throw new UserError(`${messageOf(error)}.`);
  }
}

function satisfies(term: Term, constraint: Constraint): boolean {
  const text = textOfTerm(term);
  switch (constraint.kind) {
    case 'picklist':
      return constraint.values.includes(text);
    case 'languageTag':
      return typeof term === 'object' && constraint.values.some((tag) => `${term.language}-`.startsWith(`${tag}-`));
    case 'pattern':
      return constraint.pattern.test(text);
    case 'minLength':
      return text.length >= constraint.bound;
    case 'maxLength':
      return text.length <= constraint.bound;
    case 'minInclusive':
      return Number(text) >= constraint.bound;
    case 'maxInclusive':
      return Number(text) <= constraint.bound;
  }
}

const YEAR = '-?(?:[1-9]\\d{3,}|0\\d{3})';
const MONTH = `${YEAR}-(?:0[1-9]|1[0-2])`;
const DAY = `${MONTH}-(?:0[1-9]|[12]\\d|3[01])`;
const TIME = '(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d+)?';
const ZONE = '(?:Z|[+-](?:0\\d|1[0-4]):[0-5]\\d)?';
const DECIMAL = '[+-]?(?:\\d+\\.?\\d*|\\.\\d+)';
const FLOATING = `${DECIMAL}(?:[eE][+-]?\\d+)?|-?INF|NaN`;

const SPELLINGS = new Map(
  Object.entries({
    boolean: 'true|false',
    integer: '[+-]?\\d+',
    decimal: DECIMAL,
    double: FLOATING,
    float: FLOATING,
    gYear: YEAR + ZONE,
    gYearMonth: MONTH + ZONE,
    date: DAY + ZONE,
    time: TIME + ZONE,
    dateTime: `${DAY}T${TIME}${ZONE}`,
    duration: '-?P(?=.)(?:\\d+Y)?(?:\\d+M)?(?:\\d+D)?(?:T(?=.)(?:\\d+H)?(?:\\d+M)?(?:\\d+(?:\\.\\d+)?S)?)?',
  }).map(([name, pattern]) => [XSD + name, new RegExp(`^(?:${pattern})$`)]),
);

const WITH_DAY = new Set([`${XSD}date`, `${XSD}dateTime`, `${XSD}dateTimeStamp`]);

/** Whether the text is a value of the datatype. Numbers, truth values, dates and durations are checked. */
export function isOfType(text: string, datatype: string): boolean {
  if (SPELLINGS.get(datatype)?.test(text) === false) return false;
  if (!WITH_DAY.has(datatype)) return true;
  const [, year, month, day] = /^(-?\d+)-(\d\d)-(\d\d)/.exec(text) ?? [];
  // The calendar repeats every 400 years, which brings any year within the range of Date.
  return !day || Number(day) <= new Date(Date.UTC(2000 + (Number(year) % 400), Number(month), 0)).getUTCDate();
}
