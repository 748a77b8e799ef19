import { quote, type Serialiser } from '../support/serialiser.ts';
import { PREFIXES, prefixedName } from './prefixes.ts';
import { isBlank, RDF_TYPE, type Resource, type Term, type Triple } from './terms.ts';

export const ntriples: Serialiser<Triple[]> = {
  head: '',
  separator: '',
  tail: '',
  write(triples: Triple[]): string {
    let text = '';
    let previous = '';
    let start = '';
    for (const triple of triples) {
      if (triple[0] !== previous) start = `${inFull(triple[0])} <`;
      previous = triple[0];
      text += `${start}${triple[1]}> ${turtleTerm(triple[2], inFull)} .\n`;
    }
    return text;
  },
};

export const turtle: Serialiser<Triple[]> = {
  head: [...PREFIXES].map(([prefix, namespace]) => `@prefix ${prefix}: <${namespace}> .\n`).join(''),
  separator: '',
  tail: '',
  write(triples: Triple[]): string {
    let text = '';
    let previous: Triple | undefined;
    for (const triple of triples) {
      const [subject, predicate, object] = triple;
      if (subject !== previous?.[0]) text += `${previous ? ' .\n' : ''}\n${shortened(subject)}\n  ${verb(predicate)} `;
      else text += predicate === previous[1] ? ',\n    ' : ` ;\n  ${verb(predicate)} `;
      text += turtleTerm(object);
      previous = triple;
    }
    return text && `${text} .\n`;
  },
};

const MAX_VERBS = 10_000;
const verbs = new Map([[RDF_TYPE, 'a']]);

function verb(predicate: string): string {
  let name = verbs.get(predicate);
  if (name === undefined) {
    name = shortened(predicate);
    if (verbs.size < MAX_VERBS) verbs.set(predicate, name);
  }
  return name;
}

function inFull(resource: Resource): string {
  return isBlank(resource) ? resource : `<${resource}>`;
}

function shortened(resource: Resource): string {
  return prefixedName(resource) ?? inFull(resource);
}

export function turtleTerm(value: Term, name: (resource: Resource) => string = shortened): string {
  if (typeof value === 'string') return name(value);
  // Every escape that JSON writes is also one of Turtle's.
  const quoted = quote(value.text);
  if (value.language) return `${quoted}@${value.language}`;
  return value.datatype ? `${quoted}^^${name(value.datatype)}` : quoted;
}
