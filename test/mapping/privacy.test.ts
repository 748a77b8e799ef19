import { describe, expect, test } from 'vitest';
import { WRITERS } from '../../src/formats/formats.ts';
import { OUTPUTS } from '../../src/model/outputs/outputs.ts';
import { SYNTAXES } from '../../src/rdf/syntaxes.ts';
import { harvested, searched } from '../support/channels.ts';
import { pressmark } from '../support/cli.ts';
import { gunzipped } from '../support/graphs.ts';
import { sparqlPath, TestSite } from '../support/site.ts';
import { marcXml } from './support.ts';

const each = (tags, field) => tags.split(' ').map(field);
const PRIVATE = [
  ...each('361 541 542 561 583', (tag) => `${tag} 0# $a SECRET`),
  ...each('361 541 542 561 583', (tag) => `${tag} ## $a SECRET`),
  ...each('046 361 363 526 583 754 852 856 857 885', (tag) => `${tag} 1# $a Open $x SECRET`),
  ...each('863 864 865 866 867 868', (tag) => `${tag} 1# $a Open $x SECRET`),
  ...each('852 863 864 865', (tag) => `${tag} ## $a Open $p SECRET`),
  ...each('876 877 878 886 887', (tag) => `${tag} ## $a SECRET`),
  ...each('019 049 099 590 599 690 699 790 900 938 999 ITM AVA hld H52', (tag) => `${tag} ## $a SECRET`),
  '650 #0 $a Open $9 SECRET',
  '700 1# $a Open $B SECRET',
  '856 1# $a ftp.example.org $k SECRET',
  '856 1# $a ftp.example.org $l SECRET',
  '856 40 $u https://reader:SECRET@example.org/2',
  '506 ## $a Log in at https://example.org/?id=2&password=SECRET',
  // FOLIO's suppressed links and items, of which the site allows the latter.
  '856 40 $u https://example.org/SECRET $t 1',
  '952 ff $e SECRET $t 1',
  // By the site's setting, and by its own rules.
  '500 ## $a SECRET',
  '852 ## $b Open $h SECRET',
  '545 ## $a SECRET',
];
/** Each of them again in another script, with no partner. */
const ORIGINAL_SCRIPT = PRIVATE.map((field) => field.replace(/^(...) (..)/, '880 $2 $$6 $1-00'));
const RECORD = [
  '001 1',
  '009 SECRET',
  '041 ## $a dut',
  '245 00 $a Published title',
  '856 40 $u https://example.org/1 $x SECRET',
  ...PRIVATE,
  ...ORIGINAL_SCRIPT,
  '561 0# $6 880-01 $a SECRET',
  '880 1# $6 561-01 $a SECRET',
  '500 ## $6 880-02 $a SECRET',
  '880 ## $6 500-02 $a SECRET',
  '880 ## $a SECRET',
]
  .map((field, place) => field.replace('SECRET', `SECRET${place}`))
  .join('\n');

// This script publishes every field that it is shown, so only the public view stands in its way.
const site = new TestSite(
  `europeana: { rights: "http://rightsstatements.org/vocab/InC/1.0/" }
sources:
  catalogue: { fix: [marc-to-edm.fix, all.fix], allow: [500, 952], withhold: [500, 852h] }`,
  {
    'all.fix': 'marc_map(***, description.$append)',
    'fixes/marc-public.fix': "put_var(allow, '9XX') marc_withhold(545)",
  },
);
const file = site.write('private.xml', marcXml(RECORD));

function expectPublic(text) {
  expect(text).toContain('Published title');
  expect(text.match(/SECRET\d*/gi)).toBeNull();
}

async function output(...args) {
  const { status, stdout, stderr } = await pressmark(args);
  expect(status, stderr).toBe(0);
  return stdout + stderr;
}

test('the markers are all in the source', async () => {
  expect((await output('convert', file, '--to', 'mrk')).match(/SECRET/g)).toHaveLength(PRIVATE.length * 2 + 7);
});

test.each(Object.keys({ ...SYNTAXES, ...OUTPUTS, ...WRITERS }))("no marker is in a site's %s", async (format) => {
  expectPublic(await output('convert', file, '--site', site.directory, '--to', format));
});

test.each([[[]], [['--to', 'mrk', '--fix', 'marc-public.fix']]])(
  'no marker is in convert %j without a site',
  async (args) => {
    expectPublic(await output('convert', file, '--var', 'withhold=500,545,852h', ...args));
  },
);

test('no marker is in a quality report', async () => {
  const report = await output('validate', file, '--site', site.directory, '--to', 'json');
  expect(report).toContain('"value": "Open"');
  expect(report).not.toContain('SECRET');
});

describe('no marker is served', async () => {
  await site.publish([marcXml(RECORD)]);
  const web = await site.start();

  test.each([
    '/',
    '/ark:99999/b11?info',
    ...each('html ttl nt rdf jsonld n3', (extension) => `/ark:99999/b11.${extension}`),
    '/ark:99999/b11.marcxml',
    '/search?q=open',
    sparqlPath('SELECT * { ?s ?p ?o }', 'csv'),
  ])('at %s', async (path) => expectPublic(await (await web.get(path)).text()));

  test.each(['marc21', 'oai_dc', 'rdf'])('to a harvester of %s', async (prefix) => {
    expectPublic(JSON.stringify(await harvested(web, undefined, prefix)));
  });

  test('to a search for it', async () => {
    expect((await searched(web, 'published')).total).toBe(1);
    expect((await searched(web, 'secret*')).total).toBe(0);
  });

  test.each(['ttl', 'nt', 'jsonld'])('in the dump all.%s.gz', async (extension) => {
    expectPublic(await gunzipped(await web.get(`/dumps/all.${extension}.gz`)));
  });
});

test('a field that a site allows is published, and leaves again when it is no longer allowed', async () => {
  const allowing = new TestSite('sources:\n  catalogue: { allow: [590] }');
  await allowing.publish([marcXml('001 1\n590 ## $a Ours\n591 ## $a SECRET')]);
  const notes = () =>
    allowing.triples().flatMap(([, property, { text }]) => (/description$/.test(property) ? text : []));
  expect(notes()).toEqual(['Ours']);
  allowing.configure('name: Closed');
  await allowing.publish();
  expect(notes()).toEqual([]);
});
