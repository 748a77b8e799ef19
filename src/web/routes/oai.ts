import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { identifierKey } from '../../ark/normalise.ts';
import type { Catalogue, Entry } from '../../catalogue/catalogue.ts';
import { generationAt } from '../../catalogue/listing.ts';
import { ALL, type Dataset } from '../../catalogue/setup.ts';
import { ShownRecord } from '../../channels/shown-record.ts';
import { datestamp, RESPONSE_END, recordXml, responseStart } from '../../formats/oai.ts';
import { DC_START } from '../../model/outputs/dublin-core.ts';
import type { LiveSite } from '../../server/live-site.ts';
import type { Mirror } from '../../server/mirror/mirror.ts';
import { escapeXml } from '../../support/serialiser.ts';
import type { Web } from '../context.ts';
import { licencesOf } from '../descriptions/datasets.ts';
import { unavailable } from '../http/responses.ts';
import { formatOf, METADATA_FORMATS, metadataOf } from '../oai/formats.ts';
import { deletedHeader, isAhead, listXml, setOf } from '../oai/lists.ts';
import { OaiError, type OaiRequest, readRequest, type Verb } from '../oai/request.ts';

const MAX_REQUEST_BYTES = 64 * 1024;
/** The address used when the site has none, since the protocol demands one. No mail goes to the domain `.invalid`. */
const NO_CONTACT = 'contact@not-set.invalid';

const ANSWERS: Record<Verb, (live: LiveSite, request: OaiRequest) => string> = {
  Identify: identify,
  ListMetadataFormats: listMetadataFormats,
  ListSets: listSets,
  GetRecord: getRecord,
  ListIdentifiers: ({ catalogue }, request) => listXml(catalogue, request),
  ListRecords: ({ catalogue }, request) => listXml(catalogue, request),
};

export function oaiRoutes({ live }: Web, mirror?: Mirror): Hono {
  return new Hono()
    .get('/oai', (c) => respond(c, live, mirror, new URL(c.req.url).searchParams))
    .post('/oai', bodyLimit({ maxSize: MAX_REQUEST_BYTES }), async (c) => {
      const given = [...new URL(c.req.url).searchParams, ...new URLSearchParams(await c.req.text())];
      return respond(c, live, mirror, new URLSearchParams(given));
    });
}

function respond(c: Context, live: LiveSite, mirror: Mirror | undefined, parameters: URLSearchParams): Response {
  // The time is taken before anything is read, so that any change that this answer lacks has a later datestamp.
  const now = mirror?.currentAt ?? new Date().toISOString();
  let request: OaiRequest | undefined;
  let content: string;
  let isUse = true;
  try {
    const checked = readRequest(parameters);
    request = checked;
    if (mirror && isAhead(live.catalogue, checked, now)) unavailable(c, 2, 'This server is catching up.');
    content = element(checked.verb, `\n${live.catalogue.consistently(() => ANSWERS[checked.verb](live, checked))}`);
  } catch (error) {
    if (!(error instanceof OaiError)) throw error;
    content = `<error code="${error.code}">${escapeXml(error.message)}</error>\n`;
    // A harvester that finds nothing new has made no mistake.
    isUse = error.code === 'noRecordsMatch';
  }
  if (request && isUse && c.req.method !== 'HEAD') countUse(live, request);
  const body = responseStart(now, `${live.site.baseUrl}/oai`, { ...request }) + content + RESPONSE_END;
  return c.body(body, 200, { 'Content-Type': 'text/xml; charset=utf-8', 'Cache-Control': 'no-store' });
}

function countUse({ catalogue, usage }: LiveSite, request: OaiRequest): void {
  const { identifier } = request;
  const set = setOf(request) ?? ALL;
  if (identifier) usage.count('oai', catalogue.find(identifierKey(identifier))?.datasets);
  else if (catalogue.setup().datasets.some(({ name }) => name === set)) usage.count('oai', set);
}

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

function element(name: string, xml: string): string {
  return `<${name}>${xml}</${name}>\n`;
}

function textElements(texts: Record<string, string | undefined>): string {
  return Object.entries(texts)
    .map(([name, text]) => (text === undefined ? '' : element(name, escapeXml(text))))
    .join('');
}
