import { isIri } from '../../rdf/iri.ts';

type Code =
  | 'badArgument'
  | 'badResumptionToken'
  | 'badVerb'
  | 'cannotDisseminateFormat'
  | 'idDoesNotExist'
  | 'noRecordsMatch'
  | 'noSetHierarchy';

/** An error of the protocol, which is answered in XML with the status 200. */
export class OaiError extends Error {
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

const SPEC = "[\\w.!~*'()-]+";
const SYNTAX = {
  identifier: isIri,
  metadataPrefix: (value: string): boolean => new RegExp(`^${SPEC}$`).test(value),
  set: (value: string): boolean => new RegExp(`^${SPEC}(?::${SPEC})*$`).test(value),
  from: isDatestamp,
  until: isDatestamp,
  resumptionToken: (value: string): boolean => value !== '',
};

type Argument = keyof typeof SYNTAX;

const LIST: Arguments = { required: ['metadataPrefix'], optional: ['from', 'until', 'set', 'resumptionToken'] };
const VERBS = {
  Identify: { required: [], optional: [] },
  ListMetadataFormats: { required: [], optional: ['identifier'] },
  ListSets: { required: [], optional: ['resumptionToken'] },
  GetRecord: { required: ['identifier', 'metadataPrefix'], optional: [] },
  ListIdentifiers: LIST,
  ListRecords: LIST,
} satisfies Record<string, Arguments>;

type Arguments = Record<'required' | 'optional', Argument[]>;

export type Verb = keyof typeof VERBS;
export type OaiRequest = { verb: Verb } & Partial<Record<Argument, string>>;

/** Checks a request. The result fits the schema of the `request` element, so the response may repeat it. */
export function readRequest(parameters: URLSearchParams): OaiRequest {
  const [verb = '', ...others] = parameters.getAll('verb');
  if (!Object.hasOwn(VERBS, verb) || others.length > 0) {
    throw new OaiError('badVerb', `Give one verb: ${Object.keys(VERBS).join(', ')}.`);
  }
  const request: OaiRequest = { verb: verb as Verb };
  const { required, optional }: Arguments = VERBS[request.verb];
  for (const [given, value] of parameters) {
    if (given === 'verb') continue;
    const name = [...required, ...optional].find((known) => known === given);
    if (!name) refuse(`${verb} has no argument "${given.slice(0, 40)}".`);
    if (name in request) refuse(`The argument ${name} is repeated.`);
    const isTime = SYNTAX[name] === isDatestamp;
    const advice = isTime ? `Write ${name} as 2024-05-01 or 2024-05-01T12:00:00Z.` : `The ${name} is not valid.`;
    if (!SYNTAX[name](value)) refuse(advice);
    request[name] = value;
  }
  const { from, until, resumptionToken } = request;
  if (resumptionToken && Object.keys(request).length > 2) refuse('A resumptionToken goes with the verb alone.');
  const missing = required.find((name) => !(name in request));
  if (missing && !resumptionToken) refuse(`${verb} needs the argument ${missing}.`);
  if (from && until && from.length !== until.length) refuse('Give from and until in the same granularity.');
  if (from && until && from > until) refuse('from is later than until.');
  return request;
}

function isDatestamp(value: string): boolean {
  if (!/^(?!0000)\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?$/.test(value)) return false;
  // `Date` refuses a day that does not exist, or reads it as one in the next month. Both fail this comparison.
  return new Date(value).toJSON()?.startsWith(value.replace('Z', '')) ?? false;
}

function refuse(message: string): never {
  throw new OaiError('badArgument', message);
}
