import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { localIdOf } from '../../ark/mint.ts';
import { type Ark, arkKey, parseArk, withPlainSigns } from '../../ark/normalise.ts';
import type { Catalogue, Entry } from '../../catalogue/catalogue.ts';
import type { Site } from '../../site/site.ts';
import type { Web } from '../context.ts';
import { arkInfo } from '../descriptions/ark-info.ts';
import { sendDocument } from '../http/caching.ts';
import { DOCUMENTS, fillTemplate } from '../links.ts';
import { redirectToRecord, sendRecord } from './records.ts';

const GLOBAL_RESOLVER = 'https://n2t.net/';
const MAX_ARK_LENGTH = 4096;
const MAX_QUALIFIER_PARTS = 32;

export function resolverRoutes(web: Web): Hono {
  return new Hono()
    .get('/.well-known/ark', (c) => c.text(`${web.links.root}/\n`))
    .get('*', (c, next) =>
      /^\/ark(:|%3A)/i.test(c.req.path) ? web.live.catalogue.consistently(() => resolve(c, web)) : next(),
    );
}

function resolve(c: Context, web: Web): Response {
  const { site, catalogue } = web.live;
  // From the URL as it was sent: an ARK may hold a percent sign, and a bare ? means something.
  const [, target = '', query] =
    /(\/ark(?::|%3A)[^?]*)(?:\?(.*))?/is.exec(c.req.url.replace(/^\w+:\/\/[^/]*/, '')) ?? [];
  if (target.length > MAX_ARK_LENGTH) {
    throw new HTTPException(414, { message: `The ARK is longer than the limit of ${MAX_ARK_LENGTH} characters.` });
  }
  const ark = parseArk(target.replace(/^\/ark%3A/i, '/ark:'));
  if (!ark) throw new HTTPException(400, { message: 'This is not an ARK. An ARK looks like ark:99999/b1234.' });

  const found = findRecord(catalogue, ark);
  if (!found) {
    const inflection = query === undefined ? '' : `?${query}`;
    const elsewhere =
      ark.naan === site.ark.naan ? fallback(site, withPlainSigns(ark)) : GLOBAL_RESOLVER + arkKey(ark) + inflection;
    return c.redirect(new URL(elsewhere).href, 302);
  }
  if (query !== undefined && /^(\??|info=?(&.*)?)$/.test(query)) {
    c.header(
      'Link',
      `<${web.links.root}/${encodeURI(arkKey(withPlainSigns({ ...ark, qualifier: '' })))}>; rel="describes"`,
    );
    return sendDocument(c, arkInfo(web.live, found.entry), 'text/plain');
  }
  const form = DOCUMENTS.find(({ extension }) => found.rest === `.${extension}`);
  return form ? sendRecord(c, web, found.entry, form) : redirectToRecord(c, web, found.entry);
}

/** The record with the longest ARK that this one begins with, and the qualifiers that are left. */
function findRecord(catalogue: Catalogue, ark: Ark): { entry: Entry; rest: string } | undefined {
  const parts = ark.qualifier.match(/[/.][^/.]+/g) ?? [];
  for (let count = Math.min(parts.length, MAX_QUALIFIER_PARTS); count >= 0; count--) {
    const sent = { ...ark, qualifier: parts.slice(0, count).join('') };
    // An imported ARK may have been published with percent-encoding, so that spelling comes first.
    const [exact, plain] = [arkKey(sent), arkKey(withPlainSigns(sent))];
    const entry = catalogue.find(exact) ?? (plain === exact ? undefined : catalogue.find(plain));
    if (entry) return { entry, rest: parts.slice(count).join('') };
  }
  return undefined;
}

/** Where a name of ours goes that the site never held. Never to the global resolver, which would send it back. */
function fallback({ ark: settings, sources }: Site, { name }: Ark): string {
  const minter = sources.map(({ mapping }) => mapping.minter).find(({ shoulder }) => name.startsWith(shoulder));
  const id = minter && localIdOf(minter, name);
  if (minter?.checkCharacter && id === undefined) {
    throw new HTTPException(404, { message: 'This ARK is mistyped: its last character does not match the rest.' });
  }
  const template = settings.fallback;
  if (template && name && (id !== undefined || !template.includes('{id}'))) {
    return fillTemplate(template, { name, id: id ?? '' });
  }
  throw new HTTPException(404, { message: 'No record has this ARK.' });
}
