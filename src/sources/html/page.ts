// The links and records of one page.

import { isAscii, isUtf8 } from 'node:buffer';
import { createContext, Script } from 'node:vm';
import { type CheerioAPI, load, loadBuffer } from 'cheerio';
import { isIso2022Jp } from '../../formats/reader.ts';
import type { HtmlField, HtmlSettings } from '../../site/source-settings.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import type { Fetched } from './visitor.ts';

type Element = ReturnType<ReturnType<CheerioAPI['root']>['children']>[number];
type Node = Element['children'][number];

const MAX_SECONDS = 20;
// Browsers heed a <meta charset> that comes after the 1,024 bytes that the standard allows.
const CHARSET_BYTES = 64 * 1024;
const LINK_ATTRIBUTES = new Set(['href', 'src', 'data-src', 'poster', 'cite', 'action', 'data']);
const UNSEEN = new Set(['script', 'style', 'template', 'noscript']);
/** These elements separate the words around them. */
const BLOCKS = new Set(
  `address article aside blockquote br caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header
   hr legend li main nav ol option p pre section summary table td th tr ul`.split(/\s+/),
);

export interface Content {
  follow: string[];
  details: string[];
  records: Record<string, string[]>[];
}

/** Refuses a faulty selector before any request is made. `place` gives the file and line of a setting below `html`. */
export function checkSelectors(settings: HtmlSettings, place: (...keys: string[]) => string): void {
  const $ = load('');
  const check = (selector: string | undefined, ...keys: string[]): void => {
    try {
      if (selector) $.root().find(selector);
    } catch (error) {
      throw new UserError(`${place(...keys)}: "${selector}" is not a CSS selector. ${messageOf(error).trim()}.`);
    }
  };
  for (const name of ['follow', 'details'] as const) {
    for (const [i, selector] of settings[name].entries()) check(selector, name, String(i));
  }
  check(settings.records, 'records');
  for (const [name, { select }] of Object.entries(settings.fields)) check(select, 'fields', name);
}

const timed = { script: new Script('work()'), context: createContext() };

/** Throws a UserError with the reason if the page cannot be read. `encoding` is for a page that declares none. */
export function contentOf(page: Fetched, settings: HtmlSettings, encoding: string = 'utf-8'): Content {
  // Tags that are never closed nest, and the parser's time grows with the square of their depth.
  timed.context.work = (): Content => extract(withoutIso2022Jp(page), settings, encoding);
  try {
    return timed.script.runInContext(timed.context, { timeout: MAX_SECONDS * 1000 });
  } catch (error) {
    if (error instanceof RangeError) throw new UserError('its elements are nested too deeply');
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new UserError(`reading it takes over the limit of ${MAX_SECONDS} seconds`);
  }
}

/** Decodes a page in ISO-2022-JP, which the parser does not support and would take for ASCII. */
function withoutIso2022Jp(page: Fetched): Fetched {
  if (!isAscii(page.bytes) || !isIso2022Jp(page.bytes.toString('latin1'))) return page;
  try {
    const text = new TextDecoder('iso-2022-jp', { fatal: true }).decode(page.bytes);
    return { ...page, bytes: Buffer.from(text), charset: 'utf-8' };
  } catch {
    throw new UserError('its bytes are not valid ISO-2022-JP');
  }
}

function extract({ address, bytes, charset }: Fetched, settings: HtmlSettings, encoding: string): Content {
  const $ = loadBuffer(bytes, {
    scriptingEnabled: false,
    encoding: { transportLayerEncodingLabel: charset, defaultEncoding: encoding, maxBytes: CHARSET_BYTES },
  });
  const find = (selector: string): Element[] => $.root().find(selector).toArray();
  const base = resolved($('base[href]').attr('href') ?? '', address) ?? address;
  const links = (selectors: string[]): string[] =>
    selectors.flatMap(find).flatMap((element) => {
      // A selector may name the item that holds the link, as `li.next` does.
      const anchors = 'href' in element.attribs ? [element] : $(element).find('a[href]').toArray();
      return anchors.flatMap(({ attribs }) => resolved(attribs.href as string, base) ?? []);
    });

  const read = (element: Element, { attribute, html }: HtmlField): string | undefined => {
    if (html) return $(element).html()?.trim();
    if (!attribute) return textOf(element).replace(/\s+/g, ' ').trim();
    const value = element.attribs[attribute]?.trim();
    return value && LINK_ATTRIBUTES.has(attribute) ? resolved(value, base) : value;
  };
  const recordOf = (scope: Element | undefined): Record<string, string[]> => {
    const elementsOf = ({ select }: HtmlField): Element[] => {
      if (!select) return scope ? [scope] : find('body');
      return scope ? $(scope).find(select).toArray() : find(select);
    };
    const values = (field: HtmlField): string[] => elementsOf(field).flatMap((element) => read(element, field) || []);
    return Object.fromEntries(Object.entries(settings.fields).map(([name, field]) => [name, values(field)]));
  };
  const records = (settings.records ? find(settings.records) : [undefined])
    .map(recordOf)
    .filter((record) => Object.values(record).some((values) => values.length > 0));
  if (!isUtf8(bytes) && JSON.stringify(records).includes('\ufffd')) {
    throw new UserError('it is not in the encoding that it declares. If it declares none, set "encoding"');
  }
  return { follow: links(settings.follow), details: links(settings.details), records };
}

function resolved(link: string, base: string): string | undefined {
  return URL.canParse(link, base) ? new URL(link, base).href : undefined;
}

/** The text as a reader sees it. Cheerio's own `text` would run "one<br>two" together, and take in scripts. */
function textOf({ children }: Element): string {
  const partOf = (node: Node): string => {
    if (node.nodeType === 3) return node.data;
    if (!('attribs' in node) || UNSEEN.has(node.name)) return '';
    return BLOCKS.has(node.name) ? ` ${textOf(node)} ` : textOf(node);
  };
  return children.map(partOf).join('');
}
