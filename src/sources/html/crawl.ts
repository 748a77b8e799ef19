// Goes through a website from its start addresses, and keeps track of whether anything was left unread.

import { remoteOf } from '../../site/secrets.ts';
import type { Site, Source } from '../../site/site.ts';
import type { HtmlSettings } from '../../site/source-settings.ts';
import { UserError, type Warn } from '../../support/errors.ts';
import { failure } from '../../support/http.ts';
import { withoutSecrets } from '../../support/secrets.ts';
import { appendRecords } from '../files.ts';
import { type Content, checkSelectors, contentOf } from './page.ts';
import { type Missed, Visitor } from './visitor.ts';

/** What a page is read for. One page may be linked to for both. */
type Purpose = 'links' | 'records';

/** Writes the site's records to the file at `path`. Gives false if some pages were left unread. */
export async function crawl(
  html: HtmlSettings,
  source: Source,
  site: Site,
  path: string,
  warn: Warn,
): Promise<boolean> {
  const place = (...keys: string[]): string => site.place('sources', source.name, 'html', ...keys);
  checkSelectors(html, place);
  const remote = remoteOf(html.start[0] as string, source, site.place('sources', source.name));
  const visitor = new Visitor(html, remote);
  const starts = new Set(html.start.map((address) => visitor.within(address) as string));
  const followed: Purpose[] = html.details.length > 0 ? ['links'] : ['links', 'records'];
  const queue = new PageQueue(html.maxPages);
  let isWhole = true;
  let count = 0;
  let firstProblem: string | undefined;

  const tell = (kind: string, example: string, outcome: string = ''): void => {
    const shown = withoutSecrets(example, remote.secrets);
    firstProblem ??= `${kind}: ${shown}`;
    warn(kind + outcome, shown);
  };
  const leaveUnread: Warn = (kind, example) => {
    isWhole = false;
    tell(kind, example, ', so absent records were not withdrawn');
  };
  const miss = (address: string, purposes: Purpose[], { kind, reason }: Missed): void => {
    if (starts.has(address)) throw failure({ ...remote, shownAs: address }, reason);
    if (kind === 'not HTML') return;
    const example = `${address}: ${reason}`;
    // A list that is gone may have led to pages that are still there.
    if (kind === 'gone' && !purposes.includes('links')) tell('A linked page is gone', example);
    else leaveUnread(kind === 'gone' ? 'A linked page is gone' : 'A page could not be read', example);
  };
  const plan = (links: string[], purposes: Purpose[]): void => {
    for (const link of links) {
      const address = visitor.within(link);
      if (address) queue.add(address, purposes);
      else if (/^https?:/.test(link)) tell('A link to another site was not followed', link);
    }
  };
  const write = (address: string, records: Content['records']): void => {
    const lines = records.map(({ _id: ids, ...fields }) => {
      const _id = ids ? ids[0] : html.records ? undefined : address;
      if (ids?.length === 0) tell('A record has no _id', address);
      return JSON.stringify({ _id, _url: address, ...fields });
    });
    appendRecords(path, lines);
    count += lines.length;
  };

  plan([...starts], followed);
  for (const [linked, wanted] of queue) {
    const page = await visitor.page(linked);
    if (page.kind !== 'page') {
      miss(linked, wanted, page);
      continue;
    }
    const purposes = page.address === linked ? wanted : queue.claim(page.address, wanted);
    let content: Content;
    try {
      content = contentOf(page, html, source.reading.encoding);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      miss(linked, purposes, { kind: 'failed', reason: error.message });
      continue;
    }
    if (purposes.includes('links')) {
      plan(content.details, ['records']);
      plan(content.follow, followed);
    }
    if (purposes.includes('records')) write(page.address, content.records);
    // A page without links or records may be a maintenance notice or a login form.
    const links = purposes.includes('links') ? content.follow.length + content.details.length : 0;
    if (purposes.length > 0 && links + (purposes.includes('records') ? content.records.length : 0) === 0) {
      leaveUnread('No selector matches anything on a page', page.address);
    }
  }
  if (queue.isOverLimit)
    leaveUnread('The limit of pages was reached', `${place('maxPages')}: maxPages is ${html.maxPages}`);
  if (count === 0) {
    throw new UserError(`${place()}: no record was found. ${firstProblem ?? 'Check the selectors'}.`);
  }
  return isWhole;
}

/** The pages to read, in the order in which they were found, and each once for a purpose. */
class PageQueue {
  isOverLimit = false;
  readonly #limit: number;
  readonly #known = new Set<string>();
  readonly #waiting = new Map<string, Purpose[]>();
  readonly #done = new Set<string>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(address: string, purposes: Purpose[]): void {
    if (!this.#known.has(address) && this.#known.size >= this.#limit) {
      this.isOverLimit = true;
      return;
    }
    this.#known.add(address);
    this.#waiting.set(address, [...new Set([...(this.#waiting.get(address) ?? []), ...purposes])]);
  }

  /** Gives the purposes for which the page has not yet been read, and notes them as done. */
  claim(address: string, purposes: Purpose[]): Purpose[] {
    return purposes.filter((purpose) => this.#done.size < this.#done.add(`${purpose} ${address}`).size);
  }

  *[Symbol.iterator](): Generator<[address: string, purposes: Purpose[]]> {
    for (const [address, wanted] of this.#waiting) {
      this.#waiting.delete(address);
      const purposes = this.claim(address, wanted);
      if (purposes.length > 0) yield [address, purposes];
    }
  }
}
