// A site as its public sees it. `web` is anything with `get(path, accept)`: the app in process, or a real server.

import { readManifest } from '../../src/channels/sparql/disk/manifest.ts';
import { indexFolder } from '../../src/channels/sparql/index-file.ts';
import { gunzipped, readGraph } from './graphs.ts';
import { responseDateIn, tokenIn } from './oai.ts';
import { sparqlPath } from './site.ts';

export const DUMP_ENDINGS = ['ttl', 'jsonld', 'nt', 'marc.xml', 'dc.xml'];

async function answer(web, path, accept) {
  const response = await web.get(path, accept);
  if (response.status !== 200) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
  return response;
}

export async function sparqlGraph(web) {
  const response = await answer(web, sparqlPath('CONSTRUCT WHERE { ?s ?p ?o }'), 'application/n-triples');
  return readGraph(await response.text(), 'ntriples');
}

/** What stays the same while SPARQL follows by patches, and changes when it is loaded anew. */
export function sparqlBase({ live }) {
  const { kind, pool } = live.sparql.current;
  return kind === 'disk' ? readManifest(indexFolder(live.site.data)).base : pool;
}

export async function searched(web, q) {
  return (await answer(web, `/search?${new URLSearchParams({ q, limit: 1000 })}`, 'application/json')).json();
}

export async function dumped(web, name) {
  return gunzipped(await answer(web, `/dumps/${name}.gz`));
}

/** Keeps a copy of a set up to date, as an aggregator does. */
export class Harvester {
  /** Each live record's metadata, by identifier. */
  records = {};
  #list;
  #from;

  constructor(set, metadataPrefix = 'rdf') {
    this.#list = { metadataPrefix, ...(set && { set }) };
  }

  /** Gives the identifiers that it was sent. */
  async visit(web, betweenPages = () => {}) {
    const sent = [];
    let began = '';
    let parameters = { ...this.#list, ...(this.#from && { from: this.#from }) };
    while (parameters) {
      const xml = await (await answer(web, `/oai?verb=ListRecords&${new URLSearchParams(parameters)}`)).text();
      if (/<error code="(?!noRecordsMatch)/.test(xml)) throw new Error(xml);
      began ||= responseDateIn(xml);
      for (const item of xml.split('<header').slice(1)) {
        const identifier = /<identifier>(.*?)</.exec(item)[1];
        sent.push(identifier);
        if (item.startsWith(' status="deleted"')) delete this.records[identifier];
        else this.records[identifier] = /<metadata>(.*)<\/metadata>/s.exec(item)[1];
      }
      const resumptionToken = tokenIn(xml);
      parameters = resumptionToken && { resumptionToken };
      if (parameters) await betweenPages();
    }
    this.#from = began;
    return sent;
  }
}

/** All that a new harvester gets. */
export async function harvested(web, set, metadataPrefix) {
  const harvester = new Harvester(set, metadataPrefix);
  await harvester.visit(web);
  return harvester.records;
}
