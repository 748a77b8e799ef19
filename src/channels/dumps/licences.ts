// The licences of a dataset's members are counted while its dumps are written, since that reads each changed record.
import { expandName } from '../../rdf/prefixes.ts';
import type { ShownRecord } from '../shown-record.ts';

/** The number of records under each licence. A record that states none is counted under the name of its source. */
export type LicenceCounts = [licenceOrSource: string, records: number][];

const DESCRIPTION = expandName('foaf:isPrimaryTopicOf');
const LICENCE = expandName('dct:license');

/** Reads the licences of the catalogue record. A licence on the thing that it describes is not one for the data. */
export function licencesIn({ iri, triples, entry }: ShownRecord): LicenceCounts {
  const found: LicenceCounts = [];
  for (const [described, predicate, licence] of triples) {
    if (predicate !== LICENCE || typeof licence !== 'string' || !/^https?:/i.test(licence)) continue;
    if (triples.some((one) => one[1] === DESCRIPTION && one[2] === described && one[0] === iri))
      found.push([licence, 1]);
  }
  return found.length > 0 ? found : [[entry.source as string, 1]];
}

/** Adds up the counts of each licence, and puts the commonest first. */
export function totalOf(counts: LicenceCounts): LicenceCounts {
  const totals = new Map<string, number>();
  for (const [licence, records] of counts) totals.set(licence, (totals.get(licence) ?? 0) + records);
  return [...totals].sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1));
}
