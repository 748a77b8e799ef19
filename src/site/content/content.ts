import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LANGUAGES, type Language } from '../../model/model.ts';
import { UserError } from '../../support/errors.ts';
import { packageFile } from '../../support/package.ts';
import { readText } from '../../support/text-file.ts';
import type { Site } from '../site.ts';
import { parseSavedQuery, type SavedQuery } from './saved-query.ts';

const NAME = /^[A-Za-z0-9][\w-]*$/;

/** A file as it was read, or what is wrong with it. */
export type Parsed<Content> = { name: string; place: string } & ({ content: Content } | { problem: string });
type Parse<Content> = (text: string, place: string) => Content;

export interface Story {
  title: string;
  /** Its first paragraph. */
  summary: string;
  /** The text without its title. */
  markdown: string;
  language: Language;
}

/** A site's saved queries and stories. They are read when they change, so a server needs no restart for them. */
export class SiteContent {
  readonly #site: Site;
  readonly #report: (problem: string) => void;
  readonly #known = new Map<string, { version: string; parsed: Parsed<unknown> }>();

  constructor(site: Site, report: (problem: string) => void) {
    this.#site = site;
    this.#report = report;
  }

  /** Gives the folder's path, or nothing when serving without a site, as the working directory must not be public. */
  folder(name: 'queries' | 'stories'): string | undefined {
    return this.#site.sources.some(({ mapping }) => mapping.isSite) ? join(this.#site.directory, name) : undefined;
  }

  queries(): Parsed<SavedQuery>[] {
    return this.#read(this.folder('queries'), 'queries', /^(.*)\.(?:rq|sparql)$/i, parseSavedQuery);
  }

  /** The bundled queries that the editor and the datasets' pages offer. */
  examples(): Parsed<SavedQuery>[] {
    return this.#read(packageFile('queries'), 'queries', /^(.*)\.rq$/, parseSavedQuery);
  }

  /** Lists the stories. `NAME.nl.md` takes the place of `NAME.md` for a visitor who reads Dutch. */
  stories(language: Language = this.#site.language): Parsed<Story>[] {
    const pattern = new RegExp(`^(.*?)(?:\\.(?:${LANGUAGES.join('|')}))?\\.md$`, 'i');
    const languageOf = (place: string): Language | undefined =>
      LANGUAGES.find((one) => place.toLowerCase().endsWith(`.${one}.md`));
    const all = this.#read(this.folder('stories'), 'stories', pattern, (text, place) =>
      storyOf(text, place, languageOf(place) ?? this.#site.language),
    );
    const fit = ({ place }: Parsed<Story>): number => [undefined, language].indexOf(languageOf(place));
    const best = new Map(all.toSorted((a, b) => fit(a) - fit(b)).map((story) => [story.name, story]));
    return [...best.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  #read<Content>(
    folder: string | undefined,
    shownAs: string,
    pattern: RegExp,
    parse: Parse<Content>,
  ): Parsed<Content>[] {
    if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
    return readdirSync(folder)
      .sort()
      .flatMap((file) => {
        const [path, name] = [join(folder, file), pattern.exec(file)?.[1]];
        // A name that begins with a dot or _ is a draft, or an editor's own file.
        const stats = name && !/^[._~]/.test(name) ? statSync(path, { throwIfNoEntry: false }) : undefined;
        if (!name || !stats?.isFile()) return [];
        const version = `${stats.mtimeMs} ${stats.size}`;
        if (this.#known.get(path)?.version !== version) {
          this.#known.set(path, { version, parsed: this.#parse(path, name, `${shownAs}/${file}`, parse) });
        }
        return NAME.test(name) ? (this.#known.get(path)?.parsed as Parsed<Content>) : [];
      });
  }

  #parse<Content>(path: string, name: string, place: string, parse: Parse<Content>): Parsed<Content> {
    try {
      if (!NAME.test(name)) throw new UserError(`${place}: its name is its address, so use only a-z, 0-9, _ and -.`);
      return { name, place, content: parse(readText(path), place) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // Visitors may see the message, and need not know the server's folders.
      const problem = error.message.replace(path, place);
      this.#report(problem);
      return { name, place, problem };
    }
  }
}

function storyOf(text: string, place: string, language: Language): Story {
  const lines = text.replace(/\r\n?/g, '\n');
  const heading = /^\s*(?:#[ \t\xa0]+(.+?)(?: +#+)?[ \t]*|(.+)\n=+ *)(?:\n|$)/.exec(lines);
  if (!heading) throw new UserError(`${place}: begin the story with its title, as in "# Maps of the world".`);
  // Blank lines stand in for the title, so that messages give the right line.
  const markdown = heading[0].replace(/[^\n]/g, '') + lines.slice(heading[0].length);
  const paragraph = /^\s*([^\s#`>|!-].*(?:\n.+)*)/.exec(markdown)?.[1] ?? '';
  return { title: plainText(heading[1] ?? heading[2] ?? ''), summary: plainText(paragraph), markdown, language };
}

function plainText(markdown: string): string {
  return markdown
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/[*`]|\b_|_\b/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
