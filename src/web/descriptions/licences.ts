import { ALL } from '../../catalogue/setup.ts';
import type { Manifest } from '../../channels/dumps/dumps.ts';
import { totalOf } from '../../channels/dumps/formats.ts';
import type { LiveSite } from '../../server/live-site.ts';

/** Only this many licences are stated, since a script could give every record its own, and a header has little room. */
const MAX_STATED = 20;

/**
 * Lists the licences of a dataset's members, the commonest first, as its dumps last found them.
 * A dataset without members or without dumps has the licence of its settings.
 */
export function licencesOf(
  { site, catalogue, dumps }: LiveSite,
  name: string,
  manifest: Manifest | undefined = dumps.current,
): string[] {
  const { datasets } = catalogue.setup();
  const setFor = (dataset: string): string => datasets.find((one) => one.name === dataset)?.license ?? site.license;
  const counts = manifest?.licences.find(([dataset]) => dataset === name)?.[1] ?? [];
  const found = totalOf(counts.map(([key, records]) => [key.includes(':') ? key : setFor(key), records]));
  const licences = found.slice(0, MAX_STATED).map(([licence]) => licence);
  // A dataset that a query defines may have a licence for the selection. Unlike a source's, it is not on the records,
  // so it is added here.
  const hasItsOwn = datasets.some((one) => one.name === name && one.query) && setFor(name) !== setFor(ALL);
  return licences.length === 0 || hasItsOwn ? [...new Set([setFor(name), ...licences])] : licences;
}
