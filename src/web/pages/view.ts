import type { Context } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import Negotiator from 'negotiator';
import { LANGUAGES, type Language } from '../../model/model.ts';
import type { Web } from '../context.ts';
import { bounded } from '../http/negotiate.ts';
import { refuse } from '../http/responses.ts';
import { en, type Texts } from './text/en.ts';
import { nl } from './text/nl.ts';

export const TEXTS: Record<Language, Texts> = { en, nl };
const COOKIE = 'lang';
const YEAR = 365 * 86_400;
const MAX_REPEATED = 20_000;

export interface View extends Web {
  language: Language;
  t: Texts;
  /** The request's path, without that of `baseUrl`. */
  path: string;
  /** The request's parameters, without `lang`. */
  parameters: URLSearchParams;
}

export function viewOf(c: Context, web: Web): View {
  const parameters = new URL(c.req.url).searchParams;
  const chosen = LANGUAGES.find((one) => one === parameters.get('lang'));
  parameters.delete('lang');
  // This is the public site's only cookie, and only a visitor who asks for another language gets it.
  if (chosen) setCookie(c, COOKIE, chosen, { path: `${web.links.root}/`, maxAge: YEAR, sameSite: 'Lax' });
  const language = chosen ?? LANGUAGES.find((one) => one === getCookie(c, COOKIE)) ?? preferred(c, web);
  return { ...web, language, t: TEXTS[language], path: c.req.path, parameters };
}

function preferred(c: Context, { live: { site } }: Web): Language {
  const negotiator = new Negotiator({
    headers: { 'accept-language': bounded(c.req.header('Accept-Language') ?? '*') },
  });
  return (negotiator.language([site.language, ...LANGUAGES]) as Language | undefined) ?? site.language;
}

/** Drops blank, repeated and unknown parameters, because some pages repeat their address in hundreds of links. */
export function withOwnParameters(view: View, names: readonly string[], isList?: (name: string) => boolean): View {
  const parameters = new URLSearchParams();
  const unused = new Set(names);
  for (const [name, value] of view.parameters) {
    if ((unused.delete(name) || isList?.(name)) && value) parameters.append(name, value);
  }
  if (String(parameters).length <= MAX_REPEATED) return { ...view, parameters };
  refuse(414, `The address of a page may have ${MAX_REPEATED} characters.`);
}

/** Returns this page's address with some parameters changed. An undefined value removes its parameter. */
export function hrefWith(
  { links, path, parameters }: View,
  changes: Record<string, string | number | undefined>,
): string {
  const next = new URLSearchParams(parameters);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) next.delete(name);
    else next.set(name, String(value));
  }
  // A path that begins with two slashes would be read as another host.
  return `${links.root}${path.replace(/^[/\\]+/, '/')}${next.size > 0 ? `?${next}` : ''}`;
}
