import type { Child } from 'hono/jsx';
import type { Page } from './layout.tsx';
import { card, pageHead } from './parts/frame.tsx';
import type { View } from './view.ts';

/** Each API has the path that programs use, and a second one if visitors go to another. */
const WAYS = [
  ['sparql', '/sparql'],
  ['dumps', '/dumps/all.ttl.gz', '/datasets/all#downloads'],
  ['oai', '/oai', '/oai?verb=Identify'],
  ['fragments', '/fragments'],
  ['reconcile', '/reconcile'],
  ['openapi', '/search?q=', '/openapi.json'],
  ['queries', '/queries'],
  ['model', '/model'],
  ['void', '/.well-known/void'],
] as const;

export function apiPage(view: View): Page {
  const { t, live, links } = view;
  const main = (
    <>
      {pageHead(t.ways.title, { lead: t.ways.lead })}
      {wayCards(view, WAYS.length)}
      {live.site.rateLimit > 0 && <p class="note">{t.ways.rate(live.site.rateLimit)}</p>}
    </>
  );
  return { title: t.ways.title, description: t.ways.lead, canonical: `${links.root}/api`, main };
}

export function wayCards({ t, live, links, content }: View, most: number): Child {
  const ways = WAYS.filter(([name]) => name !== 'queries' || content.queries().length > 0).slice(0, most);
  return (
    <ul class="cards">
      {ways.map(([name, path, page = path]) =>
        card(links.root + page, t.ways[name][0], t.ways[name][1], <code>{live.site.baseUrl + path}</code>),
      )}
    </ul>
  );
}
