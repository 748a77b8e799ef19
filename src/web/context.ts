import type { Entry } from '../catalogue/catalogue.ts';
import type { LiveSite } from '../server/live-site.ts';
import type { SiteContent } from '../site/content/content.ts';
import type { Links } from './links.ts';

export interface Web {
  live: LiveSite;
  links: Links;
  content: SiteContent;
  /** Finds the catalogue's entry for an identifier, in any of its spellings. */
  entryOf(iri: string): Entry | undefined;
}
