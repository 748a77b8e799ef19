// How long one client waits, on a small site and a large one.
import { Agent, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { figure, printTable } from './measure.ts';

const ARKS = 2000;
const OAI_PAGES = 30;
const SEARCHES = 150;
/** Among these are the words that most records have. */
const COMMON_WORDS = ['text', 'eng', 'english', 'book', 'the', 'of', 'and', 'in'];
const agent = new Agent({ keepAlive: true });

export interface Served {
  url: string;
  records: number;
}

interface Answer {
  ms: number;
  body: string;
}

export async function benchAnswers(small: Served, large: Served): Promise<void> {
  const rows = [
    await compared('An ARK redirects', small, large, ARKS, async (site, share) => arkAt(site, share)),
    await compared('A Turtle document', small, large, ARKS, async (site, share) => `${arkAt(site, share)}.ttl`),
    await compared('A late page of OAI-PMH', small, large, OAI_PAGES, latePage),
  ];
  printTable([['Median milliseconds', figure(small.records), figure(large.records), 'Ratio'], ...rows]);
  await benchSearch('Embedded index', large);
}

/** No query is asked twice, so no count comes from a cache. */
export async function benchSearch(engine: string, site: Served): Promise<void> {
  const search = async (query: string): Promise<{ ms: number; total: number }> => {
    const { ms, body } = await ask(site, `/search?format=json&q=${encodeURIComponent(query)}`);
    return { ms, total: JSON.parse(body).total };
  };
  const titles: string[][] = [];
  for (let i = 0; i < SEARCHES; i++) {
    const { body } = await ask(site, `${arkAt(site, scattered(i))}.nt`);
    const words =
      /\/title> "(?:No\d+ )?(.*)"/
        .exec(body)?.[1]
        ?.toLowerCase()
        .match(/\p{L}{4,}/gu) ?? [];
    titles.push(words.toSorted((a, b) => b.length - a.length));
  }
  const queriesOf = (words: number): string[] => [
    ...new Set(titles.filter(({ length }) => length >= words).map((title) => title.slice(0, words).join(' '))),
  ];
  for (const word of ['jazz', 'vermont', 'virus']) await search(`${word} NOT nothing`);
  const rows: string[][] = [];
  const kinds = { 'The longest word of a title': queriesOf(1), 'Its two longest words': queriesOf(2) };
  for (const [name, queries] of Object.entries(kinds)) {
    const answers = [];
    for (const query of queries) answers.push(await search(query));
    const [totals, times] = [answers.map(({ total }) => total), answers.map(({ ms }) => ms)];
    rows.push([name, figure(quantile(totals, 0.5)), figure(quantile(times, 0.5)), figure(quantile(times, 0.9))]);
  }
  const common = [];
  for (const word of COMMON_WORDS) common.push({ word, ...(await search(word)) });
  const most = common.reduce((a, b) => (b.total > a.total ? b : a));
  const slowest = common.reduce((a, b) => (b.ms > a.ms ? b : a));
  rows.push([`The commonest word, \`${most.word}\``, figure(most.total), figure(most.ms), '']);
  rows.push([`The slowest common word, \`${slowest.word}\``, figure(slowest.total), figure(slowest.ms), '']);
  printTable([[`${engine}, ${figure(site.records)} records`, 'Results', 'Median ms', '90% within'], ...rows]);
}

/** Asks the two in turn, so that a slow spell of the machine falls on both. */
async function compared(
  name: string,
  small: Served,
  large: Served,
  count: number,
  pathAt: (site: Served, share: number) => Promise<string>,
): Promise<string[]> {
  const times: [number[], number[]] = [[], []];
  for (let i = 0; i < count; i++) {
    for (const [which, site] of [small, large].entries()) {
      times[which]?.push((await ask(site, await pathAt(site, scattered(i)))).ms);
    }
  }
  const [few, many] = [quantile(times[0], 0.5), quantile(times[1], 0.5)];
  return [name, figure(few, 2), figure(many, 2), figure(many / few, 2)];
}

/** As the generator of the records numbers them. */
function arkAt({ records }: Served, share: number): string {
  return `/ark:99999/b199${String(Math.floor(records * share)).padStart(9, '0')}0205131`;
}

/** In the last tenth of the list. Its token is the first page's with another place, to spare the pages between. */
async function latePage(site: Served, share: number): Promise<string> {
  const { body } = await ask(site, '/oai?verb=ListRecords&metadataPrefix=oai_dc');
  const place = Math.floor(site.records * (0.9 + share / 15));
  const token = />([^<]+)<\/resumptionToken>/.exec(body)?.[1]?.replace(/\d+\.\d+(?=\.\d+$)/, `${place}.${place}`);
  return `/oai?verb=ListRecords&resumptionToken=${token}`;
}

function ask({ url }: Served, path: string): Promise<Answer> {
  const started = performance.now();
  return new Promise((resolve, reject) => {
    get(url + path, { agent }, async (response) => {
      const body = await text(response);
      if ((response.statusCode ?? 500) >= 400 || body.includes('<error code')) reject(new Error(`${path}: ${body}`));
      else resolve({ ms: performance.now() - started, body });
    }).on('error', reject);
  });
}

function scattered(index: number): number {
  return (index * 0.618_033_988_75) % 1;
}

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] as number;
}
