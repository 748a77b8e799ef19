import { Catalogue } from '../catalogue/catalogue.ts';
import type { Site } from '../site/site.ts';
import { messageOf, type Warn } from '../support/errors.ts';
import { currentDumps } from './dumps/dumps.ts';
import { deriveSearch } from './search/channel.ts';
import { deriveSparql } from './sparql/channel.ts';

/** Builds what follows the catalogue. A failure is only a warning: the publish stands, and `serve` tries again. */
export async function derive(site: Site, warn: Warn): Promise<void> {
  const catalogue = new Catalogue(site.data);
  const failed = (what: string) => (error: unknown) => warn(`${what} could not be built`, messageOf(error));
  await Promise.all([
    deriveSparql(site, catalogue).catch(failed('The SPARQL index')),
    deriveSearch(site).catch(failed('The search index')),
    currentDumps(site.data, catalogue).catch(failed('The dumps')),
  ]);
  catalogue.close();
}
