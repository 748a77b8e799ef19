import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Catalogue } from '../../src/catalogue/catalogue.ts';
import { openCatalogue } from '../../src/catalogue/open.ts';
import { searchingIn } from '../../src/channels/search/embedded.ts';
import { importIds, registerLines } from '../../src/commands/ids/id-table.ts';
import { Report } from '../../src/pipeline/report.ts';
import { publish, revert } from '../../src/publish/publish.ts';
import { reinstate, scrub, withdraw } from '../../src/publish/withdraw.ts';
import { LiveSite } from '../../src/server/live-site.ts';
import { findSource, loadSite } from '../../src/site/site.ts';
import { createApp } from '../../src/web/app.ts';
import { atEnd } from './clean-up.ts';
import { withEngines } from './engines.ts';
import { collection } from './records.ts';

export { atEnd };

export function tempDir() {
  const path = mkdtempSync(join(tmpdir(), 'pressmark-test-'));
  atEnd(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

/** A script and a model for tests that need exact triples. A source names it with `fix: small.fix`. */
export const SMALL_MAPPING = {
  'small.fix': `use_model(small)
    marc_map(245a, label)
    marc_map(100a, creator.$append)
    marc_map(856u, seeAlso.$append)
    marc_map(024a, _iri)
  `,
  'models/small.csv': `field,propertyID,propertyLabel,valueNodeType
    label,rdfs:label,Label,literal
    creator,dc:creator,Creator,literal
    seeAlso,rdfs:seeAlso,See also,IRI
  `,
};

/** Settings for one source with the small mapping. The arguments are YAML: top-level lines, and `name: value, ...`. */
export function settings(site = '', source = '') {
  return `${site}\nsources:\n  catalogue: { fix: small.fix, ${source} }\n`;
}

/** A site in a temporary folder, worked in process. */
export class TestSite {
  directory = tempDir();
  data = join(this.directory, 'data');

  constructor(yaml = settings(), files = {}) {
    for (const [name, text] of Object.entries({ ...SMALL_MAPPING, ...files })) this.write(name, text);
    this.configure(yaml);
  }

  write(name, content) {
    const path = join(this.directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  configure(yaml) {
    this.write('pressmark.yaml', withEngines(yaml, basename(this.directory)));
  }

  /** Publishes a list of records, or a file's whole content. Given nothing, it only maps stored records again. */
  async publish(input, { source, full = false, name = 'export.xml', ...options } = {}) {
    const file = input !== undefined && this.write(name, Array.isArray(input) ? collection(input) : input);
    return this.load((site) => (file ? [{ source: findSource(site, source), files: [file], full }] : []), options);
  }

  /** Publishes what is new where the settings point. */
  publishConfigured({ full = false, ...options } = {}) {
    return this.load(({ sources }) => sources.map((source) => ({ source, full })), options);
  }

  async load(loadsOf, options) {
    const site = loadSite(this.directory);
    const skips = [];
    const report = new Report((message) => skips.push(message));
    const result = await publish(site, loadsOf(site), report, options);
    return { ...result, report, counts: report.counts, unchanged: report.unchanged, warnings: report.warnings, skips };
  }

  revert(options) {
    return revert(loadSite(this.directory), new Report(() => {}), options);
  }

  withdraw(ark, options = {}) {
    return withdraw(loadSite(this.directory), [ark], options, () => {});
  }

  reinstate(ark) {
    return reinstate(loadSite(this.directory), [ark], () => {});
  }

  exportIds() {
    return this.read((catalogue) => [...registerLines(catalogue.entries())].join(''));
  }

  async importIds(csv, source) {
    return importIds(loadSite(this.directory), this.write('ids.csv', csv), source, () => {});
  }

  /** Makes all generations an hour older, since datestamps cannot tell apart what a test does within a second. */
  age() {
    const database = openCatalogue(this.data);
    database.exec("UPDATE generations SET committed_at = strftime('%Y-%m-%dT%H:%M:%fZ', committed_at, '-1 hour')");
    database.close();
  }

  read(reader) {
    const catalogue = new Catalogue(this.data);
    try {
      return reader(catalogue);
    } finally {
      catalogue.close();
    }
  }

  /** Runs a task of the search thread on the embedded index. */
  async ask(task, input) {
    const catalogue = new Catalogue(this.data);
    try {
      return await task(searchingIn(catalogue), input);
    } finally {
      catalogue.close();
    }
  }

  async erase(ark) {
    await this.withdraw(ark, { erase: true });
    const catalogue = new Catalogue(this.data);
    await scrub(loadSite(this.directory), catalogue, () => {}).finally(() => catalogue.close());
  }

  triples() {
    return this.read((catalogue) =>
      [...catalogue.entries()].flatMap((entry) => (entry.source ? catalogue.triples(entry) : [])),
    );
  }

  /** The label of each live record, by the last part of its identifier. */
  labels() {
    const entries = this.read((catalogue) => catalogue.sample(10_000));
    return Object.fromEntries(entries.map(({ iri, label }) => [iri.split('/').at(-1), label]));
  }

  /** The web app, without SPARQL and dumps until `live.start()`. No port is opened. */
  open(options) {
    const log = [];
    const live = new LiveSite(loadSite(this.directory), (message) => log.push(message));
    atEnd(async () => {
      await live.jobs.stop();
      live.close();
    });
    const app = createApp(live, (message) => log.push(message), options);
    const request = async (path, init) => app.fetch(new Request(`http://localhost${path}`, init));
    const get = (path, accept) => request(path, { headers: accept ? { Accept: accept } : {} });
    return { live, app, log, request, get };
  }

  async start() {
    const web = this.open();
    await web.live.start();
    return web;
  }
}

export const sparqlPath = (query, format) => `/sparql?${new URLSearchParams({ query, ...(format && { format }) })}`;

/** Needs no data and next to no memory, and has 10¹² solutions to look through. */
export const ENDLESS_QUERY = `ASK { ${[...'abcdef'].map((name) => `VALUES ?${name} { ${'1 '.repeat(100)}}`).join(' ')}
  FILTER (?a + ?b + ?c + ?d + ?e + ?f < 0) }`;
