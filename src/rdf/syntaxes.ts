import { memoised } from '../support/cache.ts';
import { UserError } from '../support/errors.ts';
import { escapeXml, needsEscape, quote, type Serialiser } from '../support/serialiser.ts';
import { isBlank, PREFIXES, prefixedName, RDF_TYPE, type Resource, type Term, type Triple } from './terms.ts';

export interface Syntax {
  title: string;
  mediaType: string;
  extension: string;
  serialiser(vocabulary: Vocabulary): Serialiser<Triple[]>;
}

/** The RDF syntaxes that we write. A client that accepts several equally gets the first of them. */
export const SYNTAXES = {
  turtle: { title: 'Turtle', mediaType: 'text/turtle', extension: 'ttl', serialiser: () => turtle },
  jsonld: { title: 'JSON-LD', mediaType: 'application/ld+json', extension: 'jsonld', serialiser: jsonld },
  ntriples: { title: 'N-Triples', mediaType: 'application/n-triples', extension: 'nt', serialiser: () => ntriples },
  rdfxml: { title: 'RDF/XML', mediaType: 'application/rdf+xml', extension: 'rdf', serialiser: () => rdfxml },
  // Turtle is a subset of N3.
  n3: { title: 'N3', mediaType: 'text/n3', extension: 'n3', serialiser: () => turtle },
} satisfies Record<string, Syntax>;

export type SyntaxName = keyof typeof SYNTAXES;

export function isSyntaxName(name: string): name is SyntaxName {
  return Object.hasOwn(SYNTAXES, name);
}

export const ntriples: Serialiser<Triple[]> = {
  head: '',
  separator: '',
  tail: '',
  write(triples: Triple[]): string {
    let text = '';
    let previous = '';
    let start = '';
    for (const triple of triples) {
      // Joining a list gives one piece of text, which is quicker to copy into each line than its several parts.
      if (triple[0] !== previous) start = [inFull(triple[0]), '<'].join(' ');
      previous = triple[0];
      text += start + triple[1] + lineEnd(triple[2]);
    }
    return text;
  },
};

/** Writes what follows a predicate's IRI. The commonest objects are written in as few pieces as can be. */
function lineEnd(object: Term): string {
  if (typeof object === 'string') {
    if (!isBlank(object)) return `> <${object}> .\n`;
  } else if (!object.language && !object.datatype && !needsEscape(object.text)) return `> "${object.text}" .\n`;
  return `> ${turtleTerm(object, inFull)} .\n`;
}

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

const verb = memoised((predicate: string): string => (predicate === RDF_TYPE ? 'a' : shortened(predicate)));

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

const NAMESPACES = [...PREFIXES].map(([prefix, namespace]) => `\n  xmlns:${prefix}="${namespace}"`).join('');
// Three letters of Latin-1 are not allowed in an XML name.
const FINAL_NAME = /(?!.*[ªµº])[\p{L}_][\p{L}\d_.-]{0,255}$/u;

export const rdfxml: Serialiser<Triple[]> = {
  head: `<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF${NAMESPACES}>\n`,
  separator: '',
  tail: '</rdf:RDF>\n',
  write(triples: Triple[]): string {
    let text = '';
    let open: Resource | undefined;
    for (const [subject, predicate, object] of triples) {
      if (subject !== open) text += `${text && '</rdf:Description>\n'}<rdf:Description ${naming('about', subject)}>\n`;
      open = subject;
      text += `  ${property(predicate, object)}\n`;
    }
    return text && `${text}</rdf:Description>\n`;
  },
};

function naming(attribute: 'about' | 'resource', resource: Resource): string {
  // A label may begin with a digit, and an XML name may not.
  return isBlank(resource) ? `rdf:nodeID="n${resource.slice(2)}"` : `rdf:${attribute}="${escapeXml(resource)}"`;
}

function property(predicate: string, object: Term): string {
  const [name, declaration] = elementFor(predicate);
  const start = `<${name}${declaration}`;
  if (typeof object === 'string') return `${start} ${naming('resource', object)}/>`;
  const language = object.language ? ` xml:lang="${object.language}"` : '';
  const datatype = object.datatype ? ` rdf:datatype="${escapeXml(object.datatype)}"` : '';
  return `${start}${language}${datatype}>${escapeXml(object.text)}</${name}>`;
}

function elementFor(predicate: string): [name: string, declaration: string] {
  const known = prefixedName(predicate);
  if (known) return [known, ''];
  const local = FINAL_NAME.exec(predicate);
  if (!local) {
    throw new UserError(`RDF/XML cannot write the property <${predicate}>, which does not end in a name. Use Turtle.`);
  }
  return [`p:${local[0]}`, ` xmlns:p="${escapeXml(predicate.slice(0, local.index))}"`];
}

/** Short names for properties, by IRI. They come from the model. */
type Vocabulary = ReadonlyMap<string, string>;

export function vocabularyOf(properties: { iri: string; name: string }[]): Vocabulary {
  return new Map(properties.filter(({ iri }) => iri !== RDF_TYPE).map(({ iri, name }) => [iri, name]));
}

export function contextOf(vocabulary: Vocabulary): Record<string, { '@id': string }> {
  // The context declares no prefixes: with a prefix `geo`, a reader would wrongly expand the link `geo:52.4,4.9`.
  return Object.fromEntries([...vocabulary].map(([iri, name]) => [name, { '@id': iri }]));
}

export function jsonld(vocabulary: Vocabulary): Serialiser<Triple[]> {
  return {
    head: `{"@context":${JSON.stringify(contextOf(vocabulary))},\n"@graph":[\n`,
    separator: ',\n',
    tail: '\n]}\n',
    write(triples: Triple[]): string {
      const nodes = new Map<Resource, Map<string, string>>();
      let node = new Map<string, string>();
      let previous: Resource | undefined;
      for (const [subject, predicate, object] of triples) {
        if (subject !== previous) {
          node = nodes.get(subject) ?? new Map();
          nodes.set(subject, node);
          previous = subject;
        }
        const isClass = predicate === RDF_TYPE && typeof object === 'string';
        const key = isClass ? '@type' : (vocabulary.get(predicate) ?? predicate);
        const [earlier, json] = [node.get(key), isClass ? `"${object}"` : value(object)];
        node.set(key, earlier === undefined ? json : `${earlier},${json}`);
      }
      let text = '';
      for (const [subject, properties] of nodes) {
        // IRIs and the names of fields have no characters that JSON must escape.
        text += `${text && ',\n'}{"@id":"${subject}"`;
        // Values are always in a list, so that a program reads one value as it reads several.
        for (const [key, values] of properties) text += `,"${key}":[${values}]`;
        text += '}';
      }
      return text;
    },
  };
}

function value(term: Term): string {
  if (typeof term === 'string') return `{"@id":"${term}"}`;
  if (term.language) return `{"@value":${quote(term.text)},"@language":"${term.language}"}`;
  return term.datatype ? `{"@value":${quote(term.text)},"@type":"${term.datatype}"}` : quote(term.text);
}
