import { type Catalogue, type Entry, namesIn } from '../../catalogue/catalogue.ts';
import {
  countFrom,
  entriesAfter,
  generationAt,
  type Position,
  positionAt,
  type Scope,
} from '../../catalogue/listing.ts';
import { ShownRecord } from '../../channels/shown-record.ts';
import { type Header, headerXml, recordXml } from '../../formats/oai.ts';
import { formatOf, METADATA_FORMATS, type MetadataFormat, metadataOf } from './formats.ts';
import { OaiError, type OaiRequest } from './request.ts';

const PAGE_SIZE = 200;

/** The contents of a resumption token. It names the last record and not an offset, so it never expires. */
interface List extends Scope {
  format: MetadataFormat;
  after: Position;
  cursor: number;
  size?: number;
}

const TOKEN =
  /^(\w+)\.([\w-]*)\.(-?\d{0,15})\.(\d{1,15})\.([0-9a-f]+)\.(\d{1,15})\.(\d{1,15})\.(\d{1,15})(?:\.(\d{1,15}))?$/;

/** Writes one page of ListRecords or ListIdentifiers. */
export function listXml(catalogue: Catalogue, request: OaiRequest): string {
  const list = request.resumptionToken ? resumed(catalogue, request.resumptionToken) : begun(catalogue, request);
  const setup = catalogue.setup();
  const isKnown = list.dataset === undefined || setup.datasets.some(({ name }) => name === list.dataset);
  const entries = isKnown ? entriesAfter(catalogue, list.after, list, PAGE_SIZE + 1) : [];
  const page = entries.slice(0, PAGE_SIZE);
  const last = page.at(-1);
  if (!last) throw new OaiError('noRecordsMatch', isKnown ? 'No record matches.' : 'There is no such set.');

  const items = page.map((entry) => {
    const isMember = entry.source !== null && (!list.dataset || namesIn(entry.datasets).includes(list.dataset));
    const record = isMember ? new ShownRecord(catalogue, entry) : undefined;
    const written = record && metadataOf(list.format, record, setup);
    const metadata = typeof written === 'string' ? written : undefined;
    // A record that has left the set, or can no longer be had in this format, is shown to this harvester as deleted.
    const header = record && metadata ? record.header() : deletedHeader(catalogue, entry, isMember);
    return request.verb === 'ListRecords' ? recordXml(header, metadata) : headerXml(header);
  });
  const hasMore = entries.length > PAGE_SIZE;
  if (!hasMore && list.cursor === 0) return items.join('');

  const cursor = list.cursor + page.length;
  const size = hasMore ? Math.max(list.size ?? countFrom(catalogue, list.after, list), cursor + 1) : cursor;
  const token = hasMore ? tokenOf(catalogue, { ...list, after: last, cursor, size }) : '';
  return `${items.join('')}<resumptionToken completeListSize="${size}" cursor="${list.cursor}">${token}</resumptionToken>\n`;
}

/** Returns the set that a request names, by itself or in its token. The set need not exist. */
export function setOf({ set, resumptionToken = '' }: OaiRequest): string | undefined {
  return set ?? (TOKEN.exec(resumptionToken)?.[2] || undefined);
}

/**
 * Says whether this mirror is too far behind to answer a list whole. That is so if another server has shown the
 * harvester a later generation, or if `until` has passed but is later than `currentAt`, when the mirror last caught up.
 */
export function isAhead(catalogue: Catalogue, { resumptionToken = '', until }: OaiRequest, currentAt: string): boolean {
  const token = TOKEN.exec(resumptionToken);
  if (token) return Number(token[9] ?? token[4]) > catalogue.generation().number;
  const end = Date.parse(endOf(until) ?? '');
  return end > Date.parse(currentAt) && end < Date.now() + 1000;
}

/** A deleted record's header names the sets that it has left, so that only their harvesters see a deletion. */
export function deletedHeader(catalogue: Catalogue, entry: Entry, lacksFormat: boolean = false): Header {
  const { iri, changedAt, datasets, pastDatasets } = entry;
  const had = [...(lacksFormat ? namesIn(datasets) : []), ...namesIn(pastDatasets)];
  const sets = catalogue.setup().datasets.flatMap(({ name }) => (had.includes(name) ? name : []));
  return { identifier: iri, time: changedAt, sets: sets.sort(), isDeleted: true };
}

function begun(catalogue: Catalogue, { metadataPrefix, set, from, until }: OaiRequest): List {
  const after = from ? positionAt(catalogue, new Date(from).toISOString()) : { generation: 0, id: 0 };
  return { format: formatOf(metadataPrefix), dataset: set, until: endOf(until), after, cursor: 0 };
}

function endOf(until: string | undefined): string | undefined {
  return until && (until.endsWith('Z') ? until.replace('Z', '.999Z') : `${until}T23:59:59.999Z`);
}

function tokenOf(catalogue: Catalogue, { format, dataset = '', until, after, cursor, size }: List): string {
  const stamp = generationAt(catalogue, after.generation)?.stamp;
  const end = until ? Date.parse(until) : '';
  const parts = [format.prefix, dataset, end, after.generation, stamp, after.id, cursor, size];
  const latest = catalogue.generation().number;
  return [...parts, ...(latest > after.generation ? [latest] : [])].join('.');
}

function resumed(catalogue: Catalogue, token: string): List {
  const [, prefix, dataset, end, generation = 0, stamp, id, cursor, size] = TOKEN.exec(token) ?? [];
  const format = METADATA_FORMATS.find((one) => one.prefix === prefix);
  const until = end ? new Date(Number(end)).toJSON() : undefined;
  // After a restore, a generation of that number may be another one.
  if (!format || until === null || generationAt(catalogue, Number(generation))?.stamp !== stamp) {
    throw new OaiError('badResumptionToken', 'This is not a token of this repository. Begin the list again.');
  }
  const after = { generation: Number(generation), id: Number(id) };
  return { format, dataset: dataset || undefined, until, after, cursor: Number(cursor), size: Number(size) };
}
