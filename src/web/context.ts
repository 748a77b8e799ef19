import type { LiveSite } from '../server/live-site.ts';
import type { SiteContent } from '../site/content/content.ts';
import type { Links } from './links.ts';

/** All routes and pages are given this. */
export interface Web {
  live: LiveSite;
  links: Links;
  content: SiteContent;
}
