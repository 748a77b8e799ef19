import { quote, type Serialiser } from '../support/serialiser.ts';
import { RDF_TYPE, type Resource, type Term, type Triple } from './terms.ts';

/** Short names for properties, by IRI. They come from the model. */
export type Vocabulary = ReadonlyMap<string, string>;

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
