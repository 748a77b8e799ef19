import { identifierKey } from '../../ark/normalise.ts';
import type { Catalogue, Entry } from '../../catalogue/catalogue.ts';
import { generationAt } from '../../catalogue/listing.ts';
import type { Dataset } from '../../catalogue/setup.ts';
import { ShownRecord } from '../../channels/shown-record.ts';
import { datestamp, recordXml } from '../../formats/oai.ts';
import { DC_START } from '../../model/outputs/dublin-core.ts';
import type { LiveSite } from '../../server/live-site.ts';
import { escapeXml } from '../../support/serialiser.ts';
import { licencesOf } from '../descriptions/licences.ts';
import { formatOf, METADATA_FORMATS, metadataOf } from './formats.ts';
import { deletedHeader, listXml } from './lists.ts';
import { OaiError, type OaiRequest, type Verb } from './request.ts';

/** The protocol demands an address. No mail goes to the domain `.invalid`. */
const NO_CONTACT = 'contact@not-set.invalid';

export const ANSWERS: Record<Verb, (live: LiveSite, request: OaiRequest) => string> = {
  Identify: identify,
  ListMetadataFormats: listMetadataFormats,
  ListSets: listSets,
  GetRecord: getRecord,
  ListIdentifiers: ({ catalogue }, request) => listXml(catalogue, request),
  ListRecords: ({ catalogue }, request) => listXml(catalogue, request),
};

function identify({ site, catalogue }: LiveSite): string {
  return textElements({
    repositoryName: site.name,
    baseURL: `${site.baseUrl}/oai`,
    protocolVersion: '2.0',
    adminEmail: site.contact ?? NO_CONTACT,
    earliestDatestamp: datestamp(generationAt(catalogue, 1)?.time ?? new Date().toISOString()),
    deletedRecord: 'persistent',
    granularity: 'YYYY-MM-DDThh:mm:ssZ',
  });
}

function listMetadataFormats({ catalogue }: LiveSite, { identifier }: OaiRequest): string {
  const entry = identifier === undefined ? undefined : entryOf(catalogue, identifier);
  const record = entry?.source ? new ShownRecord(catalogue, entry) : undefined;
  return METADATA_FORMATS.filter(
    (format) => !record || typeof metadataOf(format, record, catalogue.setup()) === 'string',
  )
    .map(({ prefix, schema, namespace }) =>
      element('metadataFormat', textElements({ metadataPrefix: prefix, schema, metadataNamespace: namespace })),
    )
    .join('');
}

function listSets(live: LiveSite, { resumptionToken }: OaiRequest): string {
  if (resumptionToken) throw new OaiError('badResumptionToken', 'The list of sets has one page.');
  const { datasets } = live.catalogue.setup();
  if (datasets.length === 0) throw new OaiError('noSetHierarchy', 'Nothing is published yet.');
  return datasets.map((dataset) => setXml(dataset, licencesOf(live, dataset.name))).join('');
}

function setXml({ name, title, description }: Dataset, licences: string[]): string {
  const rights = licences.map((licence) => textElements({ 'dc:rights': licence })).join('');
  const about = textElements({ 'dc:title': title, 'dc:description': description }) + rights;
  const described = element('setDescription', `${DC_START}\n${about}</oai_dc:dc>`);
  return element('set', textElements({ setSpec: name, setName: title }) + described);
}

function getRecord({ catalogue }: LiveSite, { identifier = '', metadataPrefix }: OaiRequest): string {
  const format = formatOf(metadataPrefix);
  const entry = entryOf(catalogue, identifier);
  if (!entry.source) return recordXml(deletedHeader(catalogue, entry), undefined);
  const record = new ShownRecord(catalogue, entry);
  const metadata = metadataOf(format, record, catalogue.setup());
  if (typeof metadata === 'string') return recordXml(record.header(), metadata);
  throw new OaiError('cannotDisseminateFormat', `This record has no ${format.prefix}: ${metadata.message}`);
}

function entryOf(catalogue: Catalogue, identifier: string): Entry {
  const entry = catalogue.find(identifierKey(identifier));
  if (entry) return entry;
  throw new OaiError('idDoesNotExist', 'No record has this identifier.');
}

export function element(name: string, xml: string): string {
  return `<${name}>${xml}</${name}>\n`;
}

function textElements(texts: Record<string, string | undefined>): string {
  return Object.entries(texts)
    .map(([name, text]) => (text === undefined ? '' : element(name, escapeXml(text))))
    .join('');
}
