import { describe, expect, test } from 'vitest';
import { Harvester, harvested, sparqlGraph } from '../support/channels.ts';
import { book, collection, deletion, field } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

const REAL = 'baseUrl: https://data.example.org\nark: { naan: "12148" }';
const LINKING = {
  'small.fix': 'use_model(small) marc_map(245a, label) marc_map(773w, isPartOf.record)',
  'models/small.csv': 'field,propertyID,valueNodeType\nlabel,rdfs:label,literal\nisPartOf,dct:isPartOf,IRI literal',
};
const THREE = { b11: 'One', b12: 'Two', b13: 'Three' };
const exportOf = (ids) => Object.values(THREE).map((title, i) => book(`${ids[i]}`, title));
const tableOf = (ids) => `old,new\n${ids.map((id, i) => `${i + 1},${id}\n`).join('')}`;
const linksOf = (site) =>
  site
    .triples()
    .flatMap(([from, predicate, to]) => (/isPartOf/.test(predicate) ? `${from.slice(-3)} ${to.slice(-3)}` : []));

async function published(records = exportOf([1, 2, 3]), files = LINKING, source = '') {
  const site = new TestSite(settings(REAL, source), files);
  await site.publish(records);
  return site;
}

test.each([
  ['all new', ['990001', '990002', '990003']],
  ['shifted', [2, 3, 4]],
  ['in a circle', [2, 3, 1]],
  ['partly the same', [1, 3, 2]],
])('changing every 001 changes no ARK: numbers that are %s, imported again and again', async (_, ids) => {
  const site = await published();
  await site.importIds(tableOf(ids));
  expect((await site.importIds(tableOf(ids))).count).toBe(0);
  const { changes, skips } = await site.publish(exportOf(ids), { full: true });
  expect([changes.added, changes.withdrawn, skips]).toEqual([0, 0, []]);
  expect((await site.importIds(tableOf(ids))).count).toBe(0);
  await site.publish([deletion(`${ids[1]}`)]);
  expect(site.labels()).toEqual({ b11: 'One', b13: 'Three' });
});

test('rows for records that the site never held do not move others the second time', async () => {
  const site = await published();
  for (const _ of [1, 2]) await site.importIds(tableOf([2, 3, 4, 5]));
  await site.publish(exportOf([2, 3, 4]), { full: true });
  expect(site.labels()).toEqual(THREE);
});

test('a second change of system may repeat a row of the first', async () => {
  const site = await published();
  await site.importIds(tableOf([2, 3, 4]));
  await site.importIds('old,new\n2,3\n3,8\n4,9');
  await site.publish(exportOf([3, 8, 9]), { full: true });
  expect(site.labels()).toEqual(THREE);
});

test('a new record with an old number gets a suffix, even if the old one was withdrawn', async () => {
  const site = await published();
  await site.publish([deletion('3')]);
  await site.importIds(tableOf([7, 8]));
  await site.publish([book('7', 'One'), book('8', 'Two'), book('1', 'New'), book('3', 'Newer')], { full: true });
  expect(site.labels()).toEqual({ b11: 'One', b12: 'Two', 'b11~2': 'New', 'b13~2': 'Newer' });
});

test('a withdrawn record that the table lets keep its number comes back under its ARK', async () => {
  const site = await published();
  await site.publish([deletion('3')]);
  await site.importIds(tableOf([7, 8, 3]));
  await site.publish(exportOf([7, 8, 3]), { full: true });
  expect(site.labels()).toEqual(THREE);
});

test.each([false, true])(
  'an old export does not bring out a record that was withdrawn, with erase %s',
  async (erase) => {
    const site = await published();
    await site.withdraw('ark:12148/b13', { erase });
    await site.importIds(tableOf([7, 8, 9]));
    await site.publish([book('3', 'An earlier version'), ...exportOf([7, 8, 9])], { full: true });
    expect(site.labels()).toEqual({ b11: 'One', b12: 'Two' });
    await site.importIds('ark,id\nark:12148/b1x3,3');
    await site.publish([book('3', 'Another book')]);
    expect(site.labels()).toEqual({ b11: 'One', b12: 'Two', b1x3: 'Another book' });
  },
);

test('an export that came too early is reverted first', async () => {
  const site = await published();
  await site.publish(exportOf([3, 4, 5]), { full: true });
  await expect(site.importIds(tableOf([3, 4, 5]))).rejects.toThrow('publish --revert');
  await site.revert();
  await site.importIds(tableOf([3, 4, 5]));
  await expect(site.revert()).rejects.toThrow('no earlier publish');
  await site.publish(exportOf([3, 4, 5]), { full: true });
  expect(site.labels()).toEqual(THREE);
});

test.each([
  ['1,7\n1,8', '1 has two new identifiers'],
  ['1,7\n2,7', '1 and 2 both become 7'],
  ['1,7\n2,', '2 has no new identifier'],
  ['1,9.9E+17', 'a spreadsheet has rounded'],
  ['7,1\n8,2', 'no record has any of the old identifiers'],
  ['1,2', 'The new identifier 2 is already that of'],
  ['1,7\n99,2', 'The new identifier 2 is already that of'],
])('the table %j is refused whole', async (rows, message) => {
  const site = await published();
  const register = site.exportIds();
  await expect(site.importIds(`old,new\n${rows}`)).rejects.toThrow(message);
  expect(site.exportIds()).toBe(register);
});

test('a corrected table whose old numbers are now new ones is refused', async () => {
  const site = await published();
  await site.importIds(tableOf([2, 3, 1]));
  await expect(site.importIds(tableOf([2, 3, 9]))).rejects.toThrow('Import only the corrections');
  await site.importIds('old,new\n1,9');
  await site.publish(exportOf([2, 3, 9]), { full: true });
  expect(site.labels()).toEqual(THREE);
});

describe('links', () => {
  const part = (id, whole, ...fields) => book(id, 'Part', field('773', { w: whole }), ...fields);

  test('work by either number', async () => {
    const site = await published([book('1'), part('2', '1'), part('3', '1')]);
    await site.importIds(tableOf([7, 1, 9]));
    expect(linksOf(site)).toEqual(['b12 b11', 'b13 b11']);
    await site.publish([book('7'), part('1', '7'), part('9', '2')], { full: true });
    expect(linksOf(site)).toEqual(['b12 b11', 'b13 b12']);
  });

  test('that lead elsewhere without a change in their record reach SPARQL and harvesters', async () => {
    const koha = (id) => field('999', { c: id });
    const exported = (one, two) => [book('x', 'One', koha(one)), book('y', 'Two', koha(two))];
    const site = await published([...exported('1', '2'), part('z', '1', koha('3'))], LINKING, 'id: 999c');
    const [web, harvester] = [await site.start(), new Harvester()];
    for (const [step, links] of [
      [() => site.importIds(tableOf([2, 1, 4])), ['b13 b11']],
      [() => site.publish([...exported('2', '1'), part('z', '1', koha('4'))]), ['b13 b12']],
      [() => site.importIds('old,new\n1,5'), ['b13 b12']],
      [() => site.importIds('old,new\n5,6'), []],
    ]) {
      site.age();
      await harvester.visit(web);
      await step();
      await Promise.all([web.live.follow(), harvester.visit(web)]);
      expect(linksOf(site)).toEqual(links);
      expect((await sparqlGraph(web)).filter((line) => /isPartOf/.test(line))).toHaveLength(links.length);
      expect(harvester.records).toEqual(await harvested(web));
    }
  });
});

test('a record that is given an old number does not share blank nodes with its former owner', async () => {
  const script = 'marc_map(245a, dct_provenance.rdfs_label) retain(dct_provenance)';
  const site = await published([book('1'), book('2')], { 'small.fix': script });
  await site.importIds(tableOf([3, 1]));
  await site.publish([book('1', 'Was two')]);
  expect(new Set(site.triples().flatMap(([subject]) => (subject.startsWith('_:') ? subject : []))).size).toBe(2);
});

test("the old system's OAI identifiers do not name the new one's records", async () => {
  const page = (...items) =>
    `<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>${items
      .map(
        ([id, title]) =>
          `<record><header><identifier>oai:x:${id}</identifier></header><metadata>${book(id, title)}</metadata></record>`,
      )
      .join('')}</ListRecords></OAI-PMH>`;
  const site = await published(page(['1', 'One'], ['2', 'Two']));
  await site.importIds(tableOf([2, 3]));
  await site.publish(page(['2', 'One']));
  expect(site.labels()).toEqual({ b11: 'One', b12: 'Two' });
});

test('an exported register gives a new site the same ARKs, tombstones and holds', async () => {
  const site = await published([...exportOf([1, 2, 3]), book('4'), book('5')]);
  await site.publish([deletion('4'), deletion('5')]);
  await site.importIds(tableOf(['=7', '"8,1"', 9]));
  await site.withdraw('ark:12148/b13', { successor: 'ark:12148/b11' });
  await site.withdraw('ark:12148/b15', { erase: true });
  expect(site.exportIds()).toContain("/b11,b1,'=7,1,live,");

  const fresh = new TestSite(settings(REAL), LINKING);
  expect((await fresh.importIds(site.exportIds())).count).toBe(5);
  await fresh.publish(exportOf(['=7', '8,1', 9]));
  const undated = (one) => one.exportIds().replace(/\d{4}-[\d-]+T[\d:.]+Z/g, '');
  expect(undated(fresh)).toBe(undated(site));
  expect(fresh.labels()).toEqual({ b11: 'One', b12: 'Two' });
});

test('the dates of exports are not passed on with a number', async () => {
  const site = new TestSite(settings('', 'files: exports/*.xml'));
  site.write('exports/2024-12-02.xml', collection([book('1', 'One'), book('2', 'Two')]));
  await site.publishConfigured();
  const dated = () => site.read(({ database }) => database.all("SELECT 1 FROM record_dates WHERE local_id <> ''"));
  expect(dated()).toHaveLength(2);
  await site.importIds('old,new\n1,2\n2,3');
  expect(dated()).toEqual([]);
});
