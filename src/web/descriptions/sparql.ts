// Describes the SPARQL endpoint, which never answers from a part of the catalogue without saying so.

import { datasetIri } from '../../catalogue/setup.ts';
import { onlyOf } from '../../channels/sparql/query.ts';
import { expandName, RDF_TYPE, type Triple } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';

const sd = (name: string): string => `http://www.w3.org/ns/sparql-service-description#${name}`;

/** Names the datasets that are in SPARQL, or returns undefined if every record is. */
export function datasetsInSparql({ sparql, catalogue }: LiveSite): string[] | undefined {
  return sparql.current ? sparql.current.datasets : catalogue.setup().sparqlDatasets;
}

export function serviceDescription(live: LiveSite): Triple[] {
  const endpoint = `${live.site.baseUrl}/sparql`;
  const features = Object.keys(live.site.sparql.services).length > 0 ? ['BasicFederatedQuery'] : [];
  const service = `${endpoint}#service`;
  const tables = ['JSON', 'XML', 'CSV', 'TSV'].map((name) => `SPARQL_Results_${name}`);
  const formats = [...tables, 'Turtle', 'JSON-LD', 'N-Triples', 'RDF_XML', 'N3'];
  return [
    [service, RDF_TYPE, sd('Service')],
    [service, sd('endpoint'), endpoint],
    [service, sd('supportedLanguage'), sd('SPARQL11Query')],
    ...features.map((name): Triple => [service, sd('feature'), sd(name)]),
    ...formats.map((name): Triple => [service, sd('resultFormat'), `http://www.w3.org/ns/formats/${name}`]),
    ...coverageDescription(live, endpoint),
  ];
}

/** Says which datasets are in the endpoint. If every record is in it, there is nothing to say. */
function coverageDescription(live: LiveSite, endpoint: string): Triple[] {
  const datasets = datasetsInSparql(live);
  const [service, dataset, graph] = [`${endpoint}#service`, `${endpoint}#dataset`, `${endpoint}#graph`];
  const comment = (text: string): Triple => [service, expandName('rdfs:comment'), { text, language: 'en' }];
  if (!datasets) return [];
  return [
    comment(onlyOf(datasets)),
    [service, sd('defaultDataset'), dataset],
    [dataset, RDF_TYPE, sd('Dataset')],
    [dataset, sd('defaultGraph'), graph],
    [graph, RDF_TYPE, sd('Graph')],
    ...datasets.map((name): Triple => [graph, expandName('void:subset'), datasetIri(live.catalogue.setup(), name)]),
  ];
}
