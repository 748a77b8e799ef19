import { afterEach, expect, test, vi } from 'vitest';
import { withoutSecrets } from '../../src/support/secrets.ts';
import { mockServer, oaiError } from '../support/remote.ts';
import { settings, TestSite } from '../support/site.ts';

afterEach(() => vi.unstubAllEnvs());

const SECRET = 'zq9"xk/7-correct-horse-battery-staple';

test('a secret is hidden whole when another is its beginning, and when it is escaped', () => {
  expect(withoutSecrets('ali ali/baba ali%2Fbaba', ['ali', 'ali/baba'])).toBe('… … …');
});

test.each([
  ['url: URL', `Unknown token ${SECRET}`],
  ['url: URL', `${'-'.repeat(50)}${SECRET}`],
  ['oai: { url: URL }', `${'-'.repeat(50)}${SECRET}`],
  ['oai: { url: URL }', oaiError('badArgument', `${'-'.repeat(290)}${SECRET}`)],
])('with %s, an answer that echoes a secret is quoted without it (%#)', async (setting, answer) => {
  const { url } = await mockServer(() => answer);
  vi.stubEnv('SECRET', SECRET);
  const site = new TestSite(settings('', `${setting.replace('URL', `"${url}"`)}, token: "env:SECRET"`));
  const { message } = await site.publishConfigured().catch((error) => error);
  expect(message).toContain('…');
  expect(message).not.toContain('zq9');
});

test.each([
  ['url: "env:UNSET_HERE"', 'the environment variable UNSET_HERE is not set'],
  ['url: "env:SECRET"', 'env:SECRET must hold a web address'],
  ['token: zq9', 'must be env:NAME'],
  ['url: "http://ali:zq9@127.0.0.1/"', 'without a password in it'],
])('%s is refused without showing the value', async (setting, problem) => {
  vi.stubEnv('SECRET', SECRET);
  const { message } = await new TestSite(settings('', setting)).publishConfigured().catch((error) => error);
  expect(message).toContain(problem);
  expect(message).not.toContain('zq9');
});
