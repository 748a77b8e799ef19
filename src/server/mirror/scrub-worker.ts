import { withCatalogue } from '../../catalogue/catalogue.ts';
import { markScrubbed } from '../../catalogue/feed-import.ts';
import { scrub } from '../../publish/withdraw.ts';
import { loadSite } from '../../site/site.ts';

/** Removes the traces of erased records from a mirror's data folder. */
export async function scrubCopy(directory: string, mirrorOf: string | undefined): Promise<void> {
  const site = { ...loadSite(directory), mirrorOf };
  await withCatalogue(site.data, async (catalogue) => {
    // Warnings are ignored. If a channel cannot be rebuilt here, the server tries again and logs the failure.
    await scrub(site, catalogue, () => {});
    markScrubbed(site.data);
  });
}
