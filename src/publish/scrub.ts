import type { Catalogue } from '../catalogue/catalogue.ts';
import { scrubCatalogue } from '../catalogue/scrub.ts';
import type { Channel } from '../channels/channel.ts';
import { CHANNELS, derive } from '../channels/channels.ts';
import type { Site } from '../site/site.ts';
import { messageOf, UserError, type Warn } from '../support/errors.ts';
import { exclusively } from '../support/lock.ts';
import { removeStrayDownloads } from './lock.ts';
import { forgetRunDetails } from './runs/run-file.ts';

/**
 * Removes what erased records have left in the channels, in the catalogue's file and in the reports of runs. If it is
 * interrupted, it can be run again.
 */
export async function scrub(site: Site, catalogue: Catalogue, warn: Warn): Promise<void> {
  const { data } = site;
  let unfinished: string | undefined;
  // This recurses so that each channel's lock is kept until the catalogue, which comes last, has been scrubbed.
  const eraseFrom = async ([channel, ...others]: Channel[]): Promise<void> => {
    if (!channel) return scrubCatalogue(data);
    const erase = async (): Promise<void> => {
      unfinished = (await channel.erase(site, catalogue)) ?? unfinished;
      await eraseFrom(others);
    };
    await (channel.eraseLock ? exclusively(channel.eraseLock(data), erase) : erase());
  };
  try {
    await eraseFrom(Object.values(CHANNELS));
    forgetRunDetails(data);
    removeStrayDownloads(data);
  } catch (error) {
    throw new UserError(
      `The record is withdrawn, but not yet erased: ${messageOf(error).replace(/\.$/, '')}. Run this again.`,
    );
  }
  await derive(site, warn);
  if (unfinished) throw new UserError(`Erased from ${data}, but not yet from ${unfinished} Run this again.`);
}
