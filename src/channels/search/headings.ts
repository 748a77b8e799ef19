import { identifierKey } from '../../ark/normalise.ts';
import { expandName, RDFS_LABEL } from '../../rdf/terms.ts';
import { linkKey, plainHeading } from './document.ts';
import { readRecord } from './items.ts';
import { EVERYTHING } from './query.ts';
import { keysOfHeading, type Search } from './search.ts';
import type { Searching } from './search-index.ts';
import { type FieldValue, isHeading } from './values.ts';

const SAME_AS = expandName('owl:sameAs');
const EXAMPLES = 40;

/** Describes a person, subject or place, from the first records that name it. */
export interface Heading {
  /** Its names, the commonest first. */
  labels: string[];
  fields: string[];
  /** Its identifiers, except the one that it was asked for by. */
  links: string[];
  /** How many records have its label, whatever they link it to. */
  namesakes: number;
}

export async function describeHeading(
  { catalogue, index }: Searching,
  { link, heading = '' }: Pick<Search, 'link' | 'heading'>,
): Promise<Heading | undefined> {
  const byName = (name: string): string[][] => [keysOfHeading(catalogue.setup(), name)];
  const keys = link === undefined ? byName(heading) : [linkKey(link)];
  const examples = await index.find({ query: EVERYTHING, keys }, 'relevance', 0, EXAMPLES);
  if (examples.length === 0) return undefined;
  const [labels, fields, links]: [string[], string[], string[]] = [[], [], []];
  const wanted = plainHeading(heading.normalize('NFC'));
  const isLink = (iri: string = ''): boolean => link !== undefined && identifierKey(iri) === identifierKey(link);
  const isIt = (value: FieldValue): boolean =>
    link === undefined ? isHeading(value.field) && plainHeading(value.text) === wanted : isLink(value.link);
  for (const record of examples.flatMap((number) => readRecord(catalogue, number) ?? [])) {
    for (const value of record.values) {
      if (!isIt(value)) continue;
      fields.push(value.field.name);
      if (link === undefined) labels.push(value.text);
      if (link === undefined && value.link) links.push(value.link);
    }
    for (const [subject, predicate, object] of link ? catalogue.description(record.entry).triples : []) {
      if (predicate === RDFS_LABEL && typeof object === 'object' && isLink(subject)) labels.push(object.text);
      if (predicate === SAME_AS && typeof object === 'string' && isLink(subject)) links.push(object);
    }
  }
  const names = commonestFirst(labels);
  const namesakes = names[0] === undefined ? 0 : await index.count({ query: EVERYTHING, keys: byName(names[0]) });
  return { labels: names, fields: commonestFirst(fields), links: commonestFirst(links), namesakes };
}

function commonestFirst(values: string[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([value]) => value);
}
