import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { book, broken } from '../support/records.ts';
import { BUSY, mockServer, oaiError, oaiResponse } from '../support/remote.ts';
import { settings, TestSite } from '../support/site.ts';

const LATER = '2024-06-01T00:00:00Z';
const header = (id, status = '') => `<header${status}><identifier>oai:alma.INST:${id}</identifier></header>`;
const item = (id, marc = book(id)) => `<record>${header(id)}<metadata>${marc}</metadata></record>`;
const gone = (id) => `<record>${header(id, ' status="deleted"')}</record>`;
const token = (text) => `<resumptionToken completeListSize="1">${text}</resumptionToken>`;
const page = (content, date) => oaiResponse(`<ListRecords>${content}</ListRecords>`, date);

/** A site, and a repository that gives the replies of each `harvest` in turn, and then the last one again. */
async function harvester({ granularity = 'YYYY-MM-DDThh:mm:ssZ', query = '' } = {}) {
  const server = await mockServer();
  const site = new TestSite(settings('', `oai: { url: "${server.url}/oai${query}", set: maps }`));
  const harvest = (replies, options) => {
    server.requests.length = 0;
    server.answer = ({ query }) => {
      if (query.verb === 'Identify')
        return oaiResponse(`<Identify><granularity>${granularity}</granularity></Identify>`);
      return replies.length > 1 ? replies.shift() : replies[0];
    };
    return site.publishConfigured(options);
  };
  const asked = () => server.requests.flatMap(({ query: { verb, ...rest } }) => (verb === 'ListRecords' ? rest : []));
  return { site, harvest, asked, ids: () => Object.keys(site.labels()).sort() };
}

const FIRST = { metadataPrefix: 'marc21', set: 'maps' };

test('pages are followed by the token alone, to an empty one, whatever completeListSize says', async () => {
  const { harvest, asked, ids } = await harvester({ query: '?verb=ListRecords&metadataPrefix=oai_dc' });
  await harvest([page(item('1') + token(' a&amp;b +/=% ')), page(token('2')), page(`${item('2')}<resumptionToken/>`)]);
  expect(asked()).toEqual([FIRST, { resumptionToken: 'a&b +/=%' }, { resumptionToken: '2' }]);
  expect(ids()).toEqual(['b11', 'b12']);
});

test.each([
  ['YYYY-MM-DDThh:mm:ssZ', '2024-05-02T09:59:59Z'],
  ['YYYY-MM-DD', '2024-05-01'],
])('with the granularity %s, the next harvest is from %s, just before the first page', async (granularity, from) => {
  const { harvest, asked, ids } = await harvester({ granularity });
  await harvest([page(item('1') + token('2')), page(item('2'), LATER)]);
  await harvest([oaiError('noRecordsMatch')]);
  expect([asked(), ids()]).toEqual([[{ ...FIRST, from }], ['b11', 'b12']]);
});

test('noRecordsMatch is success even with an HTTP status of its own', async () => {
  const { harvest } = await harvester();
  const reply = { status: 422, headers: { 'Content-Type': 'text/xml' }, body: oaiError('noRecordsMatch') };
  expect((await harvest([reply])).report.read).toBe(0);
});

test('a deleted header withdraws its record, also one from an export, and it can come back', async () => {
  const { site, harvest, ids } = await harvester();
  await site.publish([book('9')]);
  await harvest([page(item('x', book('1')) + item('2'))]);
  await harvest([page(gone('x') + gone('9') + gone('unknown'))]);
  expect(ids()).toEqual(['b12']);
  await harvest([page(item('x', book('1')) + gone('2') + token('2')), page(item('2'))]);
  expect(ids()).toEqual(['b11', 'b12']);
});

test('a full harvest finds the deletions that a repository has forgotten', async () => {
  const { harvest, asked, ids } = await harvester();
  await harvest([page(item('1') + item('2'))]);
  await harvest([page(item('2'))], { full: true });
  expect([asked(), ids()]).toEqual([[FIRST], ['b12']]);
});

test('a busy or cut page is asked for again, and an expired token begins the list again', async () => {
  const { harvest, asked, ids } = await harvester();
  const [one, two] = [page(item('1') + token('2')), page(item('2'))];
  const stale = page(item('0') + token('2'));
  await harvest([stale, oaiError('badResumptionToken'), one, two.slice(0, -20), BUSY, two]);
  expect(asked().map(({ resumptionToken }) => resumptionToken ?? '1')).toEqual([...'121222']);
  expect(ids()).toEqual(['b11', 'b12']);
});

test('a broken record costs only itself', async () => {
  const { harvest, ids } = await harvester();
  const { skips } = await harvest([page(item('1', broken('1')) + item('2') + token('2')), page(item('3'))]);
  expect([skips, ids()]).toEqual([[expect.stringMatching(/oai, page 1, record 1/)], ['b12', 'b13']]);
});

const START = page(item('3') + gone('1') + token('2'), LATER);
const EXPIRING = Array(4)
  .fill([START, oaiError('badResumptionToken')])
  .flat();

test.each([
  ['a repeated token', [START], 'repeats a resumption token'],
  ['tokens that always expire', EXPIRING, '4 times in a row'],
  ['a server that stays busy', [START, BUSY], 'last of 6 tries'],
  ['a refusal', [START, { status: 403 }], 'answered 403'],
  ['an error', [START, oaiError('badArgument', 'Why')], 'badArgument: Why'],
  ['noRecordsMatch in the middle of the list', [START, oaiError('noRecordsMatch', 'Oops')], 'noRecordsMatch: Oops'],
  ['a web page', [START, '<html>Down for maintenance</html>'], 'not OAI-PMH'],
  ['an answer without a list', [START, oaiResponse('')], 'neither a list of records nor an error'],
  ['records that are not MARC', [page(item('1', '<dc/>'))], 'no MARC-XML'],
  ['an answer without a date', [page(item('3'), '')], 'no responseDate'],
])('%s fails the harvest, which changes nothing', async (_, replies, message) => {
  const { site, harvest, asked, ids } = await harvester();
  await harvest([page(item('1') + item('2'))]);
  await expect(harvest([...replies], { full: true })).rejects.toThrow(message);
  expect([ids(), existsSync(join(site.data, 'incoming'))]).toEqual([['b11', 'b12'], false]);
  await harvest([oaiError('noRecordsMatch')]);
  expect(asked()[0].from).toBe('2024-05-02T09:59:59Z');
});
