import { withCatalogue } from '../catalogue/catalogue.ts';
import type { Site } from '../site/site.ts';
import { messageOf, type Warn } from '../support/errors.ts';
import type { Channel } from './channel.ts';
import { dumpsChannel } from './dumps/dumps.ts';
import { searchChannel } from './search/channel.ts';
import { sparqlChannel } from './sparql/channel.ts';

/** Every channel, by its name in `/health` and `/metrics`. An erasure takes them in this order. */
export const CHANNELS: Record<string, Channel> = {
  search: searchChannel,
  dumps: dumpsChannel,
  sparql: sparqlChannel,
};

/** Updates every channel. A failure is only a warning: the publish stands, and `serve` tries again. */
export async function derive(site: Site, warn: Warn): Promise<void> {
  await withCatalogue(site.data, (catalogue) =>
    Promise.all(
      Object.values(CHANNELS).map(({ title, update }) =>
        update(site, catalogue).catch((error) => warn(`${title} could not be built`, messageOf(error))),
      ),
    ),
  );
}
