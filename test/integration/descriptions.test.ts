import { readFileSync } from 'node:fs';
import { DataFactory, Parser, Store } from 'n3';
import { Validator } from 'shacl-engine';
import { validations } from 'shacl-engine/sparql.js';
import { describe, expect, test } from 'vitest';
import { Links } from '../../src/web/links.ts';
import { sitemapRoutes } from '../../src/web/routes/crawlers.ts';
import { launch } from '../support/cli.ts';
import { book, deletion, field } from '../support/records.ts';
import { shared } from '../support/shared.ts';
import { settings, TestSite } from '../support/site.ts';

const FULLY_DESCRIBED = `name: Kaarten & <boeken>
description: De catalogus van de bibliotheek, met boeken, kaarten en handschriften uit vijf eeuwen.
language: nl
baseUrl: https://data.example.org/lod
publisher: { name: Bibliotheek, url: "https://example.org/" }
contact: data@example.org
license: https://creativecommons.org/publicdomain/zero/1.0/
datasets: { atlases: { title: Atlassen, query: 'dataset:all' }, none: { query: zzzz } }`;

async function started(yaml, ...loads) {
  const site = new TestSite(settings(yaml));
  for (const records of loads) await site.publish(records, { confirm: true });
  return site.start();
}

const records = [book('1', 'Atlas'), book('2', 'Handle', field('024', { a: "https://example.org/h?a='1'&b=é" }))];
const sites = {
  plain: await started('', records),
  full: await started(FULLY_DESCRIBED, records),
  unpublished: await started(''),
  withdrawn: await started('', [book('1')], [deletion('1')]),
};

describe('the shapes of the Dutch register', () => {
  const graphOf = (turtle) => new Store(new Parser().parse(turtle));
  const factory = { ...DataFactory, dataset: (quads) => new Store(quads) };
  const validator = new Validator(graphOf(readFileSync(shared('schemas/nde/shacl.ttl'), 'utf8')), {
    factory,
    validations,
  });
  const textAt = async (web, path) => (await web.get(path, 'application/n-triples')).text();
  const local = ({ value }) => value.split(/[/#]/).at(-1);

  /** The kinds of violation and warning, each as its severity, property and constraint. */
  async function findings(text) {
    const { results } = await validator.validate({ dataset: graphOf(text) });
    const kinds = results.map(({ severity, path, constraintComponent }) =>
      [severity, ...(path?.[0].predicates ?? []), constraintComponent].map(local).join(' '),
    );
    return [...new Set(kinds)].filter((kind) => !kind.startsWith('Info')).sort();
  }

  const PATHS = ['/datasets', '/datasets/all', '/datasets?vocabulary=schema', '/.well-known/void', '/datasets/none'];

  test.each(PATHS)('%s of a fully described site draws not even a warning', async (path) => {
    const text = await textAt(sites.full, path);
    expect(text).toMatch(/(schema\.org\/|dcat#)Dataset>/);
    expect(await findings(text)).toEqual([]);
  });

  test('default settings draw only the warnings that the manual explains', async () => {
    expect(await findings(await textAt(sites.plain, '/datasets'))).toEqual([
      'Warning contactPoint MinCountConstraintComponent',
      // This one shows that the engine runs SHACL-SPARQL.
      'Warning contactPoint SPARQLConstraintComponent',
      'Warning contentUrl PatternConstraintComponent',
      'Warning license InConstraintComponent',
    ]);
  });

  test.each([
    ['plain', '/datasets/all'],
    ['plain', '/.well-known/void'],
    ['unpublished', '/datasets'],
    ['withdrawn', '/datasets'],
  ])('on the %s site %s has no violation', async (name, path) => {
    const text = await textAt(sites[name], path);
    expect(text).toMatch(/Organization>/);
    expect((await findings(text)).filter((kind) => kind.startsWith('Violation'))).toEqual([]);
  });

  test.each([
    ['https://schema.org/license', 'Violation license MinCountConstraintComponent'],
    ['http://purl.org/dc/terms/title', 'Violation title MinCountConstraintComponent'],
    ['https://schema.org/contactPoint', 'Warning contactPoint SPARQLConstraintComponent'],
  ])('a description without %s is found out', async (property, finding) => {
    const lines = (await textAt(sites.full, '/datasets/all')).split('\n');
    expect(await findings(lines.filter((line) => !line.includes(`<${property}>`)).join('\n'))).toEqual([finding]);
  });
});

test.each(Object.keys(sites))('the sitemap of the %s site is valid', async (name) => {
  const { live } = sites[name];
  const routes = sitemapRoutes({ live, links: new Links(live.site) }, () => ['/stories/a&b']);
  async function valid(url, schema) {
    const input = await (await routes.request(url.replace(live.site.baseUrl, ''))).text();
    const command = ['xmllint', '--nonet', '--noout', '--schema', shared('schemas', schema), '-'];
    const { status, stderr } = await launch(command, { input }).done;
    expect(status, stderr).toBe(0);
    return input;
  }
  const parts = (await valid('/sitemap.xml', 'siteindex.xsd')).match(/(?<=<loc>)[^<]+/g);
  expect(parts).toHaveLength(name === 'unpublished' ? 1 : 2);
  for (const url of parts) await valid(url, 'sitemap.xsd');
});
