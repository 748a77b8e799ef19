import MarkdownIt from 'markdown-it';
import type { Language } from '../../model/model.ts';
import { didYouMean, UserError } from '../../support/errors.ts';
import type { Parsed, Story } from './content.ts';
import { bind, parseSavedQuery, type SavedQuery, titleIn } from './saved-query.ts';

const DISPLAYS = ['table', 'bars', 'columns', 'gallery', 'map'] as const;

export type Figure = { place: string } & (
  | { display: (typeof DISPLAYS)[number]; title?: string; query: string }
  | { problem: string }
);

/** Renders a story as HTML, with a figure for each block that begins with ```sparql. `root` is the site's path. */
export function partsOf(
  { markdown, language }: Story,
  place: string,
  root: string,
  saved: Parsed<SavedQuery>[],
): (string | Figure)[] {
  // HTML in a story stays text, and a javascript: link is no link.
  const parser = new MarkdownIt({ html: false, typographer: true });
  const normalise = parser.normalizeLink.bind(parser);
  parser.normalizeLink = (link: string): string => normalise(/^\/(?!\/)/.test(link) ? root + link : link);
  // The text of a link is not decoded, because %00 would become the NUL character that stands for a figure.
  parser.normalizeLinkText = (link: string): string => link;
  const figures: Figure[] = [];
  const fence = parser.renderer.rules.fence as NonNullable<typeof parser.renderer.rules.fence>;
  parser.renderer.rules.fence = (tokens, index, ...rest) => {
    const { info = '', content = '', map } = tokens[index] ?? {};
    const [syntax, display = 'table'] = info.trim().toLowerCase().split(/\s+/);
    if (syntax !== 'sparql') return fence(tokens, index, ...rest);
    figures.push(figureOf(content, display, `${place}:${(map?.[0] ?? 0) + 1}`, saved, language));
    // NUL stands for the figure. The parser has replaced any NUL that the story itself had.
    return '\0';
  };
  return parser
    .render(markdown)
    .split('\0')
    .flatMap((html, index) => [html, ...figures.slice(index, index + 1)]);
}

const LINKED = new WeakMap<Story, string[]>();

/** The files in `stories/` that a story shows or links to, by their paths within that folder. */
export function filesLinkedFrom(story: Story, baseUrl: string): string[] {
  const known = LINKED.get(story);
  if (known) return known;
  const folder = new URL(`${baseUrl}/stories/`).href;
  const tokens = new MarkdownIt().parse(story.markdown, {}).flatMap(({ children }) => children ?? []);
  const files = tokens.flatMap((token) => {
    const link = String(token.attrGet('src') ?? token.attrGet('href') ?? '');
    try {
      const { origin, pathname } = new URL(/^\/(?!\/)/.test(link) ? baseUrl + link : link, folder);
      const address = origin + pathname;
      return link && address.startsWith(folder) ? decodeURIComponent(address.slice(folder.length)) : [];
    } catch {
      // A link that is malformed leads to no file.
      return [];
    }
  });
  LINKED.set(story, files);
  return files;
}

function figureOf(
  source: string,
  given: string,
  place: string,
  saved: Parsed<SavedQuery>[],
  language: Language,
): Figure {
  try {
    const display = DISPLAYS.find((one) => one === given);
    if (!display) throw new UserError(`${place}: draw the query as one of ${DISPLAYS.join(', ')}.`);
    const own = parseSavedQuery(source, place);
    const query = own.query === undefined ? own : savedAs(own.query, place, saved);
    const title = titleIn(language, own) ?? titleIn(language, query);
    return { place, display, title, query: bind(query, new Map(Object.entries(own.values))) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { place, problem: error.message.startsWith(place) ? error.message : `${place}: ${error.message}` };
  }
}

function savedAs(name: string, place: string, saved: Parsed<SavedQuery>[]): SavedQuery {
  const found = saved.find((one) => one.name === name);
  if (found && 'content' in found) return found.content;
  const names = saved.map((one) => one.name);
  throw new UserError(`${place}: ${found?.problem ?? `there is no saved query "${name}".${didYouMean(name, names)}`}`);
}
