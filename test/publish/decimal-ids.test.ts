import { expect, test } from 'vitest';
import { settings, TestSite } from '../support/site.ts';

function siteOfRows() {
  const site = new TestSite(settings('', 'id: id'), { 'small.fix': 'use_model(small)' });
  const publish = (ids, options) =>
    site.publish(`id;label\n${ids.map((id) => `${id};No ${id}\n`).join('')}`, { name: 'rows.csv', ...options });
  return { publish, labels: () => Object.values(site.labels()).sort(), site };
}

test.each(['12.0', '12,0', '12.00'])('%s gets no ARK beside 12, and does not withdraw it', async (id) => {
  const { publish, labels } = siteOfRows();
  await publish(['11', '12']);
  const { skips } = await publish(['11', id, '12.5'], { full: true });
  expect(skips).toEqual([expect.stringContaining(`making it ${id}, and the site has 12`)]);
  expect(labels()).toEqual(['No 11', 'No 12', 'No 12.5']);
});

test('a new identifier with added decimals is skipped too', async () => {
  const { publish, labels } = siteOfRows();
  expect((await publish(['11', '12.0'])).skips).toEqual([expect.stringContaining('apostrophe')]);
  expect(labels()).toEqual(['No 11']);
});

test.each([[['1.0', '1.1', '2.0']], [["'1.0", '2.0']]])('a site numbered %j takes more of the kind', async (ids) => {
  const { publish, site } = siteOfRows();
  expect((await publish(ids)).skips).toEqual([]);
  expect((await publish(['1.0', '3.0'])).skips).toEqual([]);
  expect(site.labels()).toMatchObject({ 'b11=2E0': 'No 1.0', 'b12=2E0': 'No 2.0', 'b13=2E0': 'No 3.0' });
});
