import { expandName } from '../rdf/prefixes.ts';
import { type Term, XSD } from '../rdf/terms.ts';
import { didYouMean, messageOf, UserError } from '../support/errors.ts';

const BOUNDS = ['minLength', 'maxLength', 'minInclusive', 'maxInclusive'] as const;
const KINDS = ['picklist', 'IRIstem', 'pattern', 'languageTag', ...BOUNDS];

/** DCTAP's `valueConstraint` with its `valueConstraintType`. */
export type Constraint =
  | { kind: 'picklist' | 'languageTag'; values: string[] }
  | { kind: 'pattern'; pattern: RegExp }
  | { kind: (typeof BOUNDS)[number]; bound: number };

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

export function satisfies(term: Term, constraint: Constraint): boolean {
  const text = typeof term === 'string' ? term : term.text;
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
