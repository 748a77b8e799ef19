// The SPARQL functions that SQL computes exactly. Oxigraph evaluates every other function, and these too for arguments
// that they leave to it. An error is NULL. Each function is compared with Oxigraph by test/sparql/disk.test.ts.
import type { Term } from '../../../../rdf/terms.ts';
import { hasKindSql, KINDS, kindSql, LANG_STRING, type Parts, xsdSql } from '../terms.ts';
import type { Form } from './relation.ts';

/** SQL for a value. The form 'text' is a term as two expressions: `sql` is its text, and `type` its type. */
export interface Value {
  form: Exclude<Form, 'packed'> | 'text';
  sql: string;
  type?: string;
  isCertain?: boolean;
  isResource?: boolean;
  constant?: Term;
  /** Where this is false, the SQL would be wrong, and Oxigraph gives the value, which has the same form and type. */
  isExact?: string;
}

/** An argument, whose type and text are fetched only if a function reads them. */
export type Argument = Value & { readonly parts: Parts };

type Translation = (a: Argument, b: Argument, c?: Argument, ...more: Argument[]) => Value | undefined;

export const boolean = (sql: string, isExact?: string): Value => ({ form: 'boolean', sql: `(${sql})`, isExact });
const integer = (sql: string): Value => ({ form: 'integer', sql });
const text = (type: string, sql: string, isExact?: string): Value => ({ form: 'text', type, sql, isExact });
const when = (condition: string, sql: string): string => `CASE WHEN ${condition} THEN ${sql} END`;

const PLAIN = `''`;
const hasLanguage = ({ parts }: Argument): string => `${parts.type} LIKE '@%'`;
const isPlain = ({ parts }: Argument): string => `${parts.type} = ''`;
const isText = (a: Argument): string => `(${isPlain(a)} OR ${hasLanguage(a)})`;
const isResource = ({ parts }: Argument): string => `${parts.type} IN ('<', '_')`;
const isDefined = ({ parts }: Argument): string => `${parts.text} IS NOT NULL`;
const isAscii = ({ parts }: Argument): string => `strlen(${parts.text}) = length(${parts.text})`;
const areCompatible = (a: Argument, b: Argument): string => `${isText(a)} AND ${b.parts.type} IN ('', ${a.parts.type})`;
const areIntegers = (...args: Value[]): boolean => args.every(({ form }) => form === 'integer');
const isSame = (a: Argument, b: Argument): string =>
  `CASE WHEN ${a.parts.type} = ${b.parts.type} THEN ${a.parts.text} = ${b.parts.text}
    WHEN ${isDefined(a)} AND ${isDefined(b)} THEN false END`;

/**
 * The characters whose case DuckDB changes otherwise than Oxigraph: those that become several, the sigma, which depends
 * on its place, and those of the latest Unicode versions.
 */
const ODD_CASES = {
  lower: '[\u0130\u03a3\u1c89\ua7cb-\ua7dc\u{10d50}-\u{10d85}\u{16ea0}-\u{16ed3}]',
  upper:
    '[\u00df\u0149\u019b\u01f0\u0264\u0390\u03b0\u0587\u1c8a\u1e96-\u1e9a\u1f50-\u1ffc\ua7cb-\ua7dc\ufb00-\ufb17\u{10d50}-\u{10d85}\u{16ea0}-\u{16ed3}]',
};

function kindTest(kind: number): Translation {
  return (a) =>
    boolean(a.form === 'id' ? hasKindSql(a.sql, kind) : when(isDefined(a), `${kindSql(a.parts.type)} = ${kind}`));
}

function arithmetic(operator: string): Translation {
  return (a, b) =>
    areIntegers(a, b) ? integer(`TRY_CAST(${a.sql}::HUGEINT ${operator} ${b.sql} AS BIGINT)`) : undefined;
}

function comparison(operator: string): Translation {
  return (a, b) => {
    if (areIntegers(a, b)) return boolean(`${a.sql} ${operator} ${b.sql}`);
    // Text is comparable with text of its own language, and any term with itself.
    const isComparable = `${a.parts.type} = ${b.parts.type} AND (${isText(a)} OR ${a.parts.text} = ${b.parts.text})`;
    const isExact = [a, b].map((one) => `${isText(one)} OR ${isResource(one)}`).join(' OR ');
    return boolean(when(isComparable, `${a.parts.text} ${operator} ${b.parts.text}`), isExact);
  };
}

function equals(a: Argument, b: Argument): Value {
  if (areIntegers(a, b)) return boolean(`${a.sql} = ${b.sql}`);
  const isExact = [a, b].map((one) => `${isResource(one)} OR ${hasLanguage(one)}`).join(' OR ');
  const isNumberAndText = (one: Argument, other: Argument): string => (areIntegers(one) ? isPlain(other) : 'false');
  const others = `${isPlain(a)} AND ${isPlain(b)} OR ${isNumberAndText(a, b)} OR ${isNumberAndText(b, a)}`;
  return boolean(isSame(a, b), `${isExact} OR ${others}`);
}

function search(name: string): Translation {
  return (a, b) => boolean(when(areCompatible(a, b), `${name}(${a.parts.text}, ${b.parts.text})`));
}

function cut(part: (whole: string, at: string, length: string) => string): Translation {
  return (a, b) => {
    const at = `strpos(${a.parts.text}, ${b.parts.text})`;
    const found = `CASE WHEN ${at} > 0 THEN ${part(a.parts.text, at, `length(${b.parts.text})`)} WHEN ${at} = 0 THEN '' END`;
    return text(`if(${at} > 0, ${a.parts.type}, '')`, when(areCompatible(a, b), found));
  };
}

function changeCase(name: keyof typeof ODD_CASES): Translation {
  return (a) => {
    const isExact = `CASE WHEN ${isAscii(a)} THEN true ELSE NOT regexp_matches(${a.parts.text}, '${ODD_CASES[name]}') END`;
    return text(a.parts.type, when(isText(a), `${name}(${a.parts.text})`), isExact);
  };
}

const ATOM = String.raw`(?:[^\\()[\]{}*+?|^$]|\\[-.\\()[\]{}*+?|^$/dswDSW]|\[\^?(?:(?:a-z|A-Z|0-9|[^-\\[\]&~^]|\\[dsw.]))+\])`;
const REPEAT = String.raw`(?:(?:[*+?]|\{[1-9]\d?,?\})\??)?`;
/** A group has no count, because DuckDB refuses counts within counts that come to over 1000. */
const GROUP_REPEAT = String.raw`(?:[*+?]\??)?`;
const RUN = String.raw`(?:${ATOM}${REPEAT}|[|^$]|\\b)*`;
/** The regular expressions that both engines read alike: without nested groups, flags or the rarer escapes. */
const COMMON_PATTERN = new RegExp(String.raw`^${RUN}(?:\(${RUN}\)${GROUP_REPEAT}${RUN})*$`, 'u');
const MAX_PATTERN_LENGTH = 200;

function plainTextOf(argument: Argument | undefined): string | undefined {
  const term = argument ? argument.constant : { text: '' };
  return typeof term === 'object' && !term.language && !term.datatype ? term.text : undefined;
}

/** Gives DuckDB's options for a regular expression, and the condition on a text for it to match as in Oxigraph. */
function regexOf(a: Argument, pattern: Argument, flags?: Argument): { options: string; isExact?: string } | undefined {
  const [source, letters] = [plainTextOf(pattern), plainTextOf(flags)];
  if (source === undefined || source.length > MAX_PATTERN_LENGTH || !COMMON_PATTERN.test(source)) return undefined;
  if (letters !== '' && letters !== 'i') return undefined;
  if (letters === 'i' && /[^\0-\u017f\u0400-\u04ff]/.test(source)) return undefined;
  // In DuckDB, classes such as \w know only ASCII, and \s lacks the vertical tab.
  const isExact = /\\[bdsw]/i.test(source) ? `${isAscii(a)} AND NOT contains(${a.parts.text}, chr(11))` : undefined;
  return { options: letters === 'i' ? 'i' : 'c', isExact };
}

/** The translations by the algebra's name of each function. One that gives nothing leaves the call to Oxigraph. */
export const FUNCTIONS: Record<string, Translation> = {
  '=': equals,
  '<': comparison('<'),
  '>': comparison('>'),
  '<=': comparison('<='),
  '>=': comparison('>='),
  '+': arithmetic('+'),
  '-': arithmetic('-'),
  '*': arithmetic('*'),
  sameterm: (a, b) => boolean(isSame(a, b)),
  isiri: kindTest(KINDS.iri),
  isuri: kindTest(KINDS.iri),
  isblank: kindTest(KINDS.blank),
  isliteral: kindTest(KINDS.literal),
  str: (a) => text(PLAIN, when(`${a.parts.type} <> '_'`, a.parts.text)),
  lang: (a) =>
    text(
      PLAIN,
      when(`${isDefined(a)} AND NOT ${isResource(a)}`, `if(${hasLanguage(a)}, substr(${a.parts.type}, 2), '')`),
    ),
  datatype(a) {
    const datatype = `CASE WHEN ${isPlain(a)} THEN ${xsdSql('string')} WHEN ${hasLanguage(a)} THEN '${LANG_STRING}' ELSE ${a.parts.type} END`;
    return text(`'<'`, when(`${isDefined(a)} AND NOT ${isResource(a)}`, datatype));
  },
  langmatches(a, b) {
    const [tag, range] = [a, b].map(({ parts }) => `lower(${parts.text}) || '-'`);
    const matches = `if(${b.parts.text} = '*', ${a.parts.text} <> '', starts_with(${tag}, ${range}))`;
    return boolean(when(`${isPlain(a)} AND ${isPlain(b)}`, matches), `${isAscii(a)} AND ${isAscii(b)}`);
  },
  strlen: (a) => integer(when(isText(a), `length(${a.parts.text})`)),
  contains: search('contains'),
  strstarts: search('starts_with'),
  strends: search('ends_with'),
  strbefore: cut((whole, at) => `left(${whole}, ${at} - 1)`),
  strafter: cut((whole, at, length) => `substr(${whole}, ${at} + ${length})`),
  lcase: changeCase('lower'),
  ucase: changeCase('upper'),
  substr(a, start, length) {
    if (!areIntegers(start, length ?? start)) return undefined;
    const numbers = length ? [start, length] : [start];
    const inRange = numbers.map(({ sql }) => `${sql} BETWEEN 1 AND 1000000000`).join(' AND ');
    const part = `substr(${a.parts.text}, ${numbers.map(({ sql }) => sql).join(', ')})`;
    return text(a.parts.type, when(`${isText(a)} AND ${inRange}`, part), inRange);
  },
  concat(...given) {
    const [first, ...rest] = given as Argument[];
    if (!first) return undefined;
    const isOneType = ['true', ...rest.map(({ parts }) => `${parts.type} = ${first.parts.type}`)].join(' AND ');
    const joined = [first, ...rest].map((one) => when(isText(one), one.parts.text)).join(' || ');
    return text(`if(${isOneType}, ${first.parts.type}, '')`, `(${joined})`);
  },
  regex(a, pattern, flags) {
    const regex = regexOf(a, pattern, flags);
    const matches = (options: string): string => `regexp_matches(${a.parts.text}, ${pattern.sql}, '${options}')`;
    return regex && boolean(when(isText(a), matches(regex.options)), regex.isExact);
  },
};

/** The functions whose result, from Oxigraph, is always an integer or always a boolean. */
export const RESULT_FORMS: Record<string, 'integer' | 'boolean'> = {
  ...Object.fromEntries(['year', 'month', 'day', 'hours', 'minutes'].map((name) => [name, 'integer'])),
  'http://www.w3.org/2001/XMLSchema#integer': 'integer',
  isnumeric: 'boolean',
  regex: 'boolean',
};
