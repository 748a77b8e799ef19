// Virtuoso is behind a proxy that hides its name, and must be recognised all the same.
import { expect, inject, test } from 'vitest';
import { QUERIES, REFUSED_ON_VIRTUOSO, servedFrom } from '../support/store-queries.ts';
import { proxyTo } from './proxy.ts';

const { settings } = inject('engine');
const proxy = await proxyTo(new URL(settings.query).origin, { server: 'nginx' });
const { ask, judge } = await servedFrom({ ...settings, query: `${proxy.url}/sparql`, graphPrefix: 'urn:answers:' });

test.each(QUERIES)('%s', async (query) => {
  expect(await ask(query)).toEqual(judge(query));
});

test.each(REFUSED_ON_VIRTUOSO)('refused: %s', async (query, status, remedy) => {
  expect(await ask(query)).toEqual([status, expect.stringContaining(remedy)]);
});
