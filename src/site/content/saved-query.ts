// A query with a heading in YAML, on comment lines that begin with #+. So the file is still plain SPARQL.
import { parse } from 'yaml';
import { z } from 'zod';
import type { Language } from '../../model/model.ts';
import { isIri } from '../../rdf/iri.ts';
import { expandName, PREFIXES, XSD } from '../../rdf/terms.ts';
import { didYouMean, messageOf, UserError } from '../../support/errors.ts';

/** This character comes along unseen with a query that is copied from a web page. */
const NO_BREAK_SPACE = '\xa0';
const HEADING_LINE = /^[ \t]*#\+[ \xa0]?(.*)(?:\n|$)/gm;
/** Matches no-break spaces, variables and prefixes. It also matches strings, IRIs and comments, to skip what is in them. */
const TOKEN = new RegExp(
  [
    ...['"""', "'''"].map((quotes) => `${quotes}(?:[^\\\\]|\\\\[^])*?${quotes}`),
    ...['"', "'"].map((quote) => `${quote}(?:[^${quote}\\\\\\n]|\\\\.)*${quote}`),
    '<[^<>"{}|^`\\\\\\s]*>|#.*|\\\\.',
    NO_BREAK_SPACE,
    '[?$](?<variable>[\\p{L}\\p{N}_]+)',
    '(?<declared>\\bPREFIX\\s+)?(?<![\\w:.-])(?<prefix>[a-z][\\w-]*):',
  ].join('|'),
  'giu',
);
/** Matches the start of a title or description that is not already in YAML's quotes or block form. */
const PROSE =
  /^(title(?:@nl)?|description):[ \t]+(?![>|][+-]?\s*$|'(?:[^'\n]|'')*'\s*$|"(?:[^"\\\n]|\\.)*"\s*$)(?=\S)/gm;
/** The site uses these URL parameters itself. */
const RESERVED = ['format', 'lang'];

/** Each writes a value as a term, or gives nothing if it is not of the type. No value can end its term. */
const TYPES = {
  text: (value) => JSON.stringify(value.toWellFormed().normalize('NFC')),
  integer: (value) => (/^-?\d{1,18}$/.test(value) ? value : undefined),
  decimal: (value) => (/^-?\d{1,18}(\.\d{1,18})?$/.test(value) ? value : undefined),
  boolean: (value) => (/^(true|false)$/i.test(value) ? value.toLowerCase() : undefined),
  year(value) {
    const [, sign, digits] = /^(-?)(\d{1,6})$/.exec(value) ?? [];
    return digits && `"${sign}${String(Number(digits)).padStart(4, '0')}"^^<${XSD}gYear>`;
  },
  date: (value) => (z.iso.date().safeParse(value).success ? `"${value}"^^<${XSD}date>` : undefined),
  iri: (value) => (isIri(expandName(value)) ? `<${expandName(value)}>` : undefined),
} satisfies Record<string, (value: string) => string | undefined>;

export type ParameterType = keyof typeof TYPES;

const EXAMPLES: Record<ParameterType, string> = {
  ...{ text: 'text', integer: 'a whole number', decimal: 'a number such as 1.5', boolean: 'true or false' },
  ...{ year: 'a year', date: 'a date such as 1900-01-31', iri: 'an IRI' },
};

const text = z.string('must be one piece of text').optional();
const prose = text.transform((given) => given?.replace(/\s+/g, ' ').trim() || undefined).optional();
const typeNames = Object.keys(TYPES) as [ParameterType];
const parameter = z.strictObject(
  {
    type: z.enum(typeNames, `must be one of ${typeNames.join(', ')}`).default('text'),
    default: text,
    description: text,
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'write it as { type: text, default: VALUE }' : undefined) },
);
const parameterOrBlank = z.preprocess((given) => given || {}, parameter);
const headingSchema = z.strictObject({
  title: prose,
  'title@nl': prose,
  description: prose,
  parameters: z.record(z.string(), parameterOrBlank).default({}),
  query: text,
  values: z.record(z.string(), z.string()).default({}),
});

export type Parameter = z.output<typeof parameter> & { name: string };

export interface SavedQuery extends Omit<z.output<typeof headingSchema>, 'parameters'> {
  parameters: Parameter[];
  /** The query without its heading. */
  text: string;
}

/** Parses a query and its heading. `place` names the file in messages. */
export function parseSavedQuery(source: string, place: string): SavedQuery {
  const lines = source.replace(/\r\n?/g, '\n');
  const yaml = [...lines.matchAll(HEADING_LINE)]
    .map(([, line]) => line)
    .join('\n')
    .replaceAll(NO_BREAK_SPACE, ' ');
  const { parameters: declared, ...heading } = headingOf(yaml, place);
  const text = lines
    .replace(HEADING_LINE, '')
    .replace(TOKEN, (token) => (token === NO_BREAK_SPACE ? ' ' : token))
    .trim();
  const variables = [...text.matchAll(TOKEN)].flatMap(({ groups }) => groups?.variable ?? []);
  const selected = selectedIn(text);
  const parameters = Object.entries(declared).map(([name, rest]) => ({ name, ...rest }));
  for (const { name, type, default: value } of parameters) {
    const fail = (problem: string): never => {
      throw new UserError(`${place}: the parameter "${name}" ${problem}`);
    };
    if (RESERVED.includes(name)) fail('has a name that the site uses itself. Choose another.');
    if (!variables.includes(name)) fail(`is not a variable of the query.${didYouMean(name, variables)}`);
    if (selected.includes(name)) fail(`stands for a value, so SELECT cannot list it. Write ($${name} AS ?other).`);
    if (value !== undefined && !TYPES[type](value)) fail(`has a default that is not ${EXAMPLES[type]}.`);
  }
  return { ...heading, parameters, text };
}

/** The variables that a SELECT lists outside brackets. */
function selectedIn(query: string): string[] {
  const bare = query.replace(TOKEN, (token) => (/^[?$]/.test(token) ? token : ' '));
  return [...bare.matchAll(/(?<![?$\w])SELECT\b[^{]*/gi)].flatMap(([clause]) => {
    let depth = 0;
    return (clause.match(/[()]|[?$][\p{L}\p{N}_]+/gu) ?? []).flatMap((token) => {
      depth += Number(token === '(') - Number(token === ')');
      return depth === 0 && token !== ')' ? token.slice(1) : [];
    });
  });
}

export function titleIn(language: Language, query: SavedQuery): string | undefined {
  return (language === 'nl' && query['title@nl']) || query.title;
}

function headingOf(yaml: string, place: string): z.output<typeof headingSchema> {
  let given: unknown;
  try {
    // A title is turned into a YAML block, so that it may contain a colon or a #.
    given = parse(yaml.replace(PROSE, '$1: >-\n '), { schema: 'failsafe', prettyErrors: false });
  } catch (error) {
    throw new UserError(
      `${place}: the #+ lines are not YAML: ${messageOf(error)}. Put text with a colon or a comma in quotes.`,
    );
  }
  const { data, error } = headingSchema.safeParse(given || {});
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new UserError(`${place}: in the #+ lines, ${problems.join('; ')}.`);
}

/** The query with values in place of its parameters, and with the prefixes that it leaves undeclared. */
export function bind({ text, parameters }: SavedQuery, values: Map<string, string>): string {
  const names = parameters.map(({ name }) => name);
  const unknown = [...values.keys()].find((name) => !names.includes(name) && !RESERVED.includes(name));
  if (unknown !== undefined) throw new UserError(`There is no parameter "${unknown}".${didYouMean(unknown, names)}`);
  const terms = new Map(parameters.map((one) => [one.name, termOf(one, values.get(one.name))]));
  const [used, declared] = [new Set<string>(), new Set<string>()];
  const bound = text.replace(TOKEN, (token, ...rest) => {
    const { variable = '', prefix, declared: isDeclared }: Partial<Record<string, string>> = rest.at(-1);
    if (prefix) (isDeclared ? declared : used).add(prefix);
    return terms.get(variable) ?? token;
  });
  const missing = [...PREFIXES].filter(([prefix]) => used.has(prefix) && !declared.has(prefix));
  const prologue = missing.map(([prefix, namespace]) => `PREFIX ${prefix}: <${namespace}>\n`).join('');
  return prologue ? `${prologue}\n${bound}` : bound;
}

function termOf({ name, type, default: otherwise }: Parameter, given: string | undefined): string {
  // A form sends a field that is left blank as empty text.
  const value = given || otherwise;
  if (value === undefined) throw new UserError(`Give the parameter "${name}".`);
  const term = TYPES[type](type === 'text' ? value : value.trim());
  if (term) return term;
  throw new UserError(`The parameter "${name}" must be ${EXAMPLES[type]}.`);
}
