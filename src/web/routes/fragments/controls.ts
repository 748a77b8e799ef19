import { expandName } from '../../../rdf/prefixes.ts';
import { type Literal, RDF_TYPE, type Triple, XSD } from '../../../rdf/terms.ts';
import type { Address } from './address.ts';
import type { Matches } from './match.ts';
import { POSITIONS } from './pattern.ts';

const hydra = (name: string): string => `http://www.w3.org/ns/hydra/core#${name}`;
const integer = (value: number): Literal => ({ text: String(value), datatype: `${XSD}integer` });

export function metadataGraph({ requested }: Address): string {
  return `${requested}#metadata`;
}

/** What a page says about itself: its count, its neighbours, and the form that leads to any other fragment. */
export function controlsOf(address: Address, { total, generation }: Matches, page: number, pageSize: number): Triple[] {
  const { endpoint, requested } = address;
  const [dataset, form] = [`${endpoint}#dataset`, `${endpoint}#form`];
  const link = (relation: string, number: number): Triple => {
    const parameters = new URL(requested).searchParams;
    for (const name of ['page', 'generation']) parameters.delete(name);
    if (number > 1) {
      parameters.append('page', String(number));
      parameters.append('generation', generation);
    }
    return [requested, hydra(relation), parameters.size > 0 ? `${endpoint}?${parameters}` : endpoint];
  };
  return [
    // Comunica takes for metadata the graph whose topic has the requested page as a subset.
    [metadataGraph(address), expandName('foaf:primaryTopic'), dataset],
    [requested, RDF_TYPE, hydra('PartialCollectionView')],
    [requested, expandName('dct:source'), dataset],
    [requested, expandName('void:triples'), integer(total)],
    [requested, hydra('totalItems'), integer(total)],
    [requested, hydra('itemsPerPage'), integer(pageSize)],
    link('first', 1),
    ...(page > 1 ? [link('previous', page - 1)] : []),
    ...(page * pageSize < total ? [link('next', page + 1)] : []),
    [dataset, RDF_TYPE, expandName('void:Dataset')],
    [dataset, RDF_TYPE, hydra('Collection')],
    [dataset, expandName('void:subset'), requested],
    [dataset, hydra('search'), form],
    [form, hydra('template'), { text: `${endpoint}{?${POSITIONS.join(',')}}` }],
    [form, hydra('variableRepresentation'), hydra('ExplicitRepresentation')],
    ...POSITIONS.map((name): Triple => [form, hydra('mapping'), `${endpoint}#${name}`]),
    ...POSITIONS.flatMap((name): Triple[] => [
      [`${endpoint}#${name}`, hydra('variable'), { text: name }],
      [`${endpoint}#${name}`, hydra('property'), expandName(`rdf:${name}`)],
    ]),
  ];
}
