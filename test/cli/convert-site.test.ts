import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ntriples } from '../../src/rdf/syntaxes.ts';
import { outputOf, PRESSMARK, pressmark, serve } from '../support/cli.ts';
import { component, findingAid } from '../support/finding-aids.ts';
import { book, collection, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const convert = async (site, file, to, ...more) =>
  String(await outputOf([...PRESSMARK, 'convert', file, '--site', site.directory, '--to', to, ...more]));

describe('after a change of system and take-downs', async () => {
  const site = new TestSite(settings('baseUrl: https://data.example.org\nark: { naan: "12148" }'), {
    'small.fix': 'use_model(small) marc_map(245a, label) marc_map(773w, isPartOf.record)',
    'models/small.csv': 'field,propertyID,valueNodeType\nlabel,rdfs:label,literal\nisPartOf,dct:isPartOf,IRI literal',
  });
  await site.publish([book('1', 'One'), book('2', 'Two'), book('3', 'Secret'), book('4', 'Secret')]);
  await site.withdraw('ark:12148/b13');
  await site.withdraw('ark:12148/b14', { erase: true });
  await site.importIds('old,new\n1,2\n2,7\n3,8\n4,9');
  const records = [book('2', 'One'), book('7', 'Two', field('773', { w: '2' })), book('1', 'New')];
  const file = site.write('new.xml', collection([...records, ...['8', '9', '4'].map((id) => book(id, 'Secret'))]));
  const ark = (name) => `https://data.example.org/ark:12148/${name}`;

  test('convert gives the ARKs and links that a publish then does', async () => {
    const lines = (await convert(site, file, 'ntriples')).trim().split('\n');
    expect(lines.filter((line) => /label|isPartOf/.test(line)).map((line) => line.replace(/ <\S+> /, ' '))).toEqual([
      `<${ark('b11')}> "One" .`,
      `<${ark('b12')}> "Two" .`,
      `<${ark('b12')}> <${ark('b11')}> .`,
      `<${ark('b11~2')}> "New" .`,
    ]);
  });

  test.each(['jsonld', 'xml', 'marcxml', 'json', 'csv', 'solr'])('%s leaves out what is taken down', async (to) => {
    const output = await convert(site, file, to);
    expect(output).toContain('Two');
    expect(output).not.toContain('Secret');
  });

  test('query and serve with files do the same', async () => {
    const query = 'SELECT ?s ?o { ?s <http://www.w3.org/2000/01/rdf-schema#label> ?o } ORDER BY ?o';
    const rows = String(await outputOf([...PRESSMARK, 'query', query, file, '--site', site.directory]));
    const expected = ['s,o', `${ark('b11~2')},New`, `${ark('b11')},One`, `${ark('b12')},Two`];
    expect(rows.trim().split(/\r?\n/)).toEqual(expected);
    const server = await serve([file, '--site', site.directory]);
    expect(await (await server.get('/ark:12148/b11.nt')).text()).toContain('"One"');
    for (const name of ['b13', 'b14']) expect((await server.get(`/ark:12148/${name}.nt`)).status).toBe(410);
    await server.stop();
  });
});

test.each([
  ['a site that has published nothing', []],
  ['a site with records', [book('9')]],
])('new records link to each other as after a publish, on %s', async (_, earlier) => {
  const site = new TestSite(settings(), {
    'small.fix': 'use_model(small) marc_map(245a, label) marc_map(773w, isPartOf.record)',
    'models/small.csv': 'field,propertyID,valueNodeType\nlabel,rdfs:label,literal\nisPartOf,dct:isPartOf,IRI literal',
  });
  if (earlier.length > 0) await site.publish(earlier);
  const linking = (id, target) => book(id, id, field('773', { w: target }));
  const exports = [
    [book('9')],
    [linking('1', '3'), linking('2', '9')],
    [linking('4', 'unknown'), linking('5', '6'), book('6')],
    [linking('3', '1'), deletion('7'), deletion('6')],
  ];
  const files = exports.map((records, i) => site.write(`${i}.xml`, collection(records)));
  const lines = (await convert(site, files[0], 'ntriples', ...files.slice(1))).trim().split('\n');
  const titles = lines.flatMap((line) => /label> "(.*)"/.exec(line)?.[1] ?? []);
  expect(titles).toEqual(['Title 9', '1', '2', '4', '5', 'Title 6', '3']);
  await site.publish(exports.flat());
  const links = site.triples().filter(([, predicate]) => predicate.endsWith('isPartOf'));
  expect(links).toHaveLength(3);
  expect(lines.filter((line) => line.includes('isPartOf'))).toEqual(ntriples.write(links).trim().split('\n'));
});

test('a link to a record that the input deletes is left out, unless another source keeps that record', async () => {
  const source = '{ shoulder: b1, fix: small.fix }';
  const site = new TestSite(`sources: { ours: ${source}, gift: ${source} }`, {
    'small.fix': 'use_model(small) marc_map(245a, label) marc_map(773w, isPartOf.record)',
    'models/small.csv': 'field,propertyID,valueNodeType\nlabel,rdfs:label,literal\nisPartOf,dct:isPartOf,IRI literal',
  });
  await site.publish([book('1'), book('2'), book('3')], { source: 'ours' });
  await site.publish([book('2')], { source: 'gift' });
  const linking = ['1', '2', '3'].map((target) => book(`9${target}`, 'Part', field('773', { w: target })));
  const file = site.write('changes.xml', collection([...linking, deletion('1'), deletion('2')]));
  const output = await convert(site, file, 'ntriples', '--source', 'ours');
  expect([...output.matchAll(/isPartOf> <\S+\/(\w+)>/g)].map(([, name]) => name)).toEqual(['b12', 'b13']);
});

test('a link to a record that a deletion notice names is left out, as in a publish', async () => {
  const site = new TestSite(settings(), {
    'small.fix': 'use_model(small) marc_map(245a, label) marc_map(773w, isPartOf.record)',
    'models/small.csv': 'field,propertyID,valueNodeType\nlabel,rdfs:label,literal\nisPartOf,dct:isPartOf,IRI literal',
  });
  const item = (name, record) =>
    `<record><header><identifier>oai:x:${name}</identifier></header><metadata>${collection([record])}</metadata></record>`;
  const notice = (name) => `<record><header status="deleted"><identifier>oai:x:${name}</identifier></header></record>`;
  const harvest = (items) =>
    `<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>${items.join('')}</ListRecords></OAI-PMH>`;
  await site.publish([book('1'), book('2')]);
  await site.publish(harvest([item('three', book('3')), item('four', book('4'))]));
  const linking = [...'123456'].map((target) =>
    item(`9${target}`, book(`9${target}`, 'Part', field('773', { w: target }))),
  );
  const added = [item('five', book('5')), notice('six'), item('six', book('6'))];
  const changes = harvest([...linking, ...added, ...['1', 'three', '4', 'five'].map(notice)]);
  const linked = (text) => [...text.matchAll(/isPartOf> <\S+\/(\w+)>/g)].map(([, name]) => name);
  expect(linked(await convert(site, site.write('changes.xml', changes), 'ntriples'))).toEqual(['b12', 'b14', 'b16']);
  await site.publish(changes);
  expect(linked(ntriples.write(site.triples()))).toEqual(['b12', 'b14', 'b16']);
});

test('the parts of an edited finding aid have their own ARKs, and stay withdrawn', async () => {
  const site = new TestSite('sources: { catalogue: { shoulder: b1 } }');
  await site.publish(findingAid(component('Letters'), component('Secret', component('Secret too'))));
  await site.withdraw('ark:99999/b1A1/2');
  const edited = findingAid(component('Diaries'), component('Letters'), component('Secret', component('Secret too')));
  const file = site.write('edited.xml', edited);
  const converted = await convert(site, file, 'ntriples');
  expect(await convert(site, file, 'json')).not.toContain('Secret');
  const server = await serve([file, '--site', site.directory]);
  expect(await (await server.get('/ark:99999/b1A1/1.nt')).text()).toContain('"Letters"');
  expect((await (await server.get('/search?q=secret', 'application/json')).json()).total).toBe(0);
  await server.stop();
  await site.publish(edited);
  const published = site.triples().filter(([, predicate]) => !predicate.endsWith('inDataset'));
  expect(new Set(converted.trim().split('\n'))).toEqual(new Set(ntriples.write(published).trim().split('\n')));
});

test('a record that would take over an ARK is skipped', async () => {
  const site = new TestSite();
  const from = (agency, title) => book('1', title, `<controlfield tag="003">${agency}</controlfield>`);
  await site.publish([from('A', 'Maps of the world')]);
  const file = site.write('other.xml', collection([from('B', 'Cookery')]));
  const { stdout, stderr } = await pressmark(['convert', file, '--site', site.directory, '--to', 'ntriples']);
  expect([String(stdout), stderr]).toEqual(['', expect.stringContaining('1 skipped')]);
});

test.each([
  ['a model', 'use_model(small) copy_field(title, label)'],
  ['no model', 'copy_field(title, rdfs_label)'],
])('of a record that is not MARC, only what is published comes out, with %s', async (_, script) => {
  const site = new TestSite(settings('', 'id: number'), { 'small.fix': script });
  const file = site.write('export.csv', 'number,title,donor\n1,One,Secret\n');
  for (const to of ['json', 'jsonl', 'csv', 'solr']) {
    const output = await convert(site, file, to);
    expect(output, to).toContain('One');
    expect(output, to).not.toContain('Secret');
  }
  expect(existsSync(site.data)).toBe(false);
});
