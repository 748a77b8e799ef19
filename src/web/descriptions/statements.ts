import { expandName, type Literal, RDF_TYPE, type Term, type Triple, termKey, XSD } from '../../rdf/terms.ts';

/** Records do not use these namespaces, so they are not among the prefixes of every document. */
const NAMESPACES: Record<string, string> = {
  dcat: 'http://www.w3.org/ns/dcat#',
  vcard: 'http://www.w3.org/2006/vcard/ns#',
};

/** Makes the triples about one thing from prefixed names. A property without a value is left out. */
export function about(subject: string, type: string, values: Record<string, Term | Term[] | undefined>): Triple[] {
  const statements = Object.entries(values).flatMap(([property, objects]) =>
    [objects ?? []].flat().map((object): Triple => [subject, iriOf(property), object]),
  );
  return [[subject, RDF_TYPE, iriOf(type)], ...statements];
}

export function typed(value: string | number | undefined, type: string): Literal | undefined {
  return value === undefined ? undefined : { text: String(value), datatype: XSD + type };
}

/** Removes repeated triples, and groups the rest by subject with its classes first. */
export function groupedBySubject(triples: Triple[]): Triple[] {
  const bySubject = new Map(triples.map(([subject]) => [subject, new Map<string, Triple>()]));
  for (const triple of [...triples.filter(([, predicate]) => predicate === RDF_TYPE), ...triples]) {
    bySubject.get(triple[0])?.set(`${triple[1]} ${termKey(triple[2])}`, triple);
  }
  return [...bySubject.values()].flatMap((own) => [...own.values()]);
}

function iriOf(name: string): string {
  const [prefix = '', local] = name.split(':');
  return prefix in NAMESPACES ? `${NAMESPACES[prefix]}${local}` : expandName(name);
}
