import { UserError } from '../support/errors.ts';
import { type DataRecord, isObject, type Value } from '../support/record.ts';
import { isPrefixedName, knownNamespaces, markedIri, type Reading, readObject, readResource } from './aref.ts';
import { XSD } from './terms.ts';

type Query = (graph: DataRecord, subject: string | undefined) => string[];

/**
 * A query is predicates with full stops between them, as in `dct_creator.foaf_name`. It may end in `.` for resources,
 * `@` or `@en` for literals, or `^xsd_gYear` for a datatype. `|` joins queries.
 */
export function compileArefQuery(text: string): Query {
  const queries = text.split('|').map((each) => compileOne(each.trim()));
  return (graph, subject) => queries.flatMap((query) => query(graph, subject));
}

function compileOne(text: string): Query {
  const [, steps = '', ending = ''] = /^(.*?)(\.|@[\w-]*|\^\w+)?$/s.exec(text) ?? [];
  const predicates = steps === '' ? [] : steps.split('.');
  const datatype = ending.startsWith('^') ? markedIri(ending.slice(1), knownNamespaces) : undefined;
  if (predicates.some((name) => name !== 'a' && !isPrefixedName(name)) || (ending.startsWith('^') && !datatype)) {
    throw new UserError(`"${text}" is not an aREF query. Write one like dct_creator.foaf_name or dct_title@en.`);
  }
  const wanted = (reading: Reading): boolean => {
    if (reading.kind !== 'literal') return ending === '' || ending === '.';
    if (datatype) return datatype === `${XSD}string` || reading.datatype === datatype;
    return ending === '' || ending === '@' || ending.toLowerCase() === `@${reading.language?.toLowerCase()}`;
  };
  return (graph, subject) => {
    if (subject && graph._id && graph._id !== subject) return [];
    if (predicates.length === 0) return [subject ?? graph._id].filter((id) => typeof id === 'string');
    const describe = (value: Value): Value | undefined => {
      if (typeof value !== 'string') return value;
      return own(graph, value) ?? own(graph, readResource(value, knownNamespaces)?.text ?? value);
    };
    let values: Value[] = [subject && !graph._id ? subject : graph];
    for (const predicate of predicates) values = values.flatMap((value) => own(describe(value), predicate) ?? []);
    return values
      .map((value) => (isObject(value) ? value._id : value))
      .flatMap((value) =>
        typeof value === 'string' || typeof value === 'number' ? readObject(String(value), knownNamespaces) : [],
      )
      .filter(wanted)
      .map((reading) => (reading.kind === 'blank' ? `_:${reading.text}` : reading.text));
  };
}

function own(object: Value | undefined, key: string): Value | undefined {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}
