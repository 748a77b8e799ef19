import { expect, test } from 'vitest';
import conversionStep from '../../src/commands/convert/convert.ts';
import { defaultMapping } from '../../src/commands/mapping-options.ts';
import inspectionStep from '../../src/commands/validate/inspection-step.ts';
import { Mapping } from '../../src/mapping/mapping.ts';
import { BatchProcessor } from '../../src/pipeline/batch-processor.ts';
import { loadSite } from '../../src/site/site.ts';
import { packageFile } from '../../src/support/package.ts';
import { readText } from '../../src/support/text-file.ts';
import { pressmark } from '../support/cli.ts';
import { TestSite } from '../support/site.ts';
import { marcXml } from './support.ts';

const siteWith = (script, source = '', files = {}) =>
  new TestSite(`sources:\n  catalogue: { fix: [marc-to-edm.fix, local.fix], ${source} }`, {
    'local.fix': `# Local rules\n${script}`,
    ...files,
  });

function warningsOf(...args) {
  const warnings = [];
  const { mapping } = loadSite(siteWith(...args).directory).sources[0];
  new Mapping(mapping, { warn: (kind, example) => warnings.push(`${kind}: ${example}`) });
  return warnings;
}

const RECORD = marcXml('001 1\n245 00 $a Diary\n949 ## $a HS');

test.each([
  ['reject marc_match(949a, HS)'],
  ['select marc_has(949)'],
  ['if marc_match(949a, HS) reject() end'],
  ['unless marc_has(949) reject() end'],
  ['if marc_has(949) nothing() elsif exists(title) nothing() else reject() end'],
  ["marc_has('245|9**') and error('Not ours')"],
  ["reject marc_spec_has('949$a{$a=\\HS}')"],
  ["reject marc_spec_has('245$a{949$a=\\HS}')"],
  ['marc_map(949a, _shelf) reject all_match(_shelf, HS)'],
  ['marc_map(949a, _a.$append) copy_field(_a.0, _b.c) paste(_d, _b.c) reject exists(_d)'],
  ['marc_map(949a, _a) if exists(title) remove_field(_a) end reject exists(_a)'],
  ['if marc_has(949) add_field(_hide, 1) end reject exists(_hide)'],
  ['marc_map(949a, _all.$append) do list(path: _all, var: _one) reject all_equal(_one, HS) end'],
  ['do marc_each(only: 949) reject() end'],
  ['do marc_each(only: 852) reject marc_has(***x) end'],
  ['do put_macro(drop) reject() end if marc_has(949) call_macro(drop) end'],
  ['reject marc_match(852x, staff)'],
  ['reject marc_match(583a, embargo)'],
  ['reject marc_has(949b)', 'allow: 949a'],
  ['reject marc_has(500)', 'withhold: 500'],
  ['reject marc_has(500)', '', { 'fixes/marc-public.fix': 'marc_remove(500)' }],
  ['reject all_equal(status, closed)', 'withhold: Status'],
])('%s is refused with its line %s', (...args) => {
  expect(() => warningsOf(...args)).toThrow(/local\.fix, line 2, .*"withdraw".*"allow"/s);
});

test("a rule in a site's marc-public.fix is refused too", () => {
  const files = { 'fixes/marc-public.fix': 'reject marc_match(949a, HS)' };
  expect(() => warningsOf('', '', files)).toThrow(/marc-public\.fix, line 1, .*"withdraw"/s);
});

test.each([
  ['marc_map(949a, description.$append) select exists(title)'],
  ['if marc_has(949) add_field(type.$append, Manuscript) end'],
  ['do marc_each(only: 949) marc_map(***a, description.$append) end'],
  ['marc_map(949a, _a) remove_field(_a) marc_map(245a, _a) select exists(_a)'],
  ['copy_field(donor, description)', 'withhold: donor'],
])('%s gets one warning %s', (...args) => {
  expect(warningsOf(...args)).toEqual([expect.stringMatching(/withheld.*local\.fix, line 2/)]);
});

test.each([
  [''],
  ['select exists(subject)', 'withhold: [5XX, 650, 856]'],
  ['reject marc_match(949a, HS)', 'allow: 949a'],
  ['', 'withdraw: "marc_match(949a, HS)"'],
  ["reject marc_match('583[1]a', embargo) select marc_has(852) select marc_has(LDR/6) select marc_has(008)"],
  ['marc_map(561a, provenance.$append) marc_map(5**, description.$append) marc_remove(9**)'],
  ['marc_add(999, a, made) reject marc_has(999)'],
  ['', '', { 'fixes/marc-public.fix': "warn('seen') select marc_has(245)" }],
  ...['edm/notes.fix', 'edm/subjects.fix', 'marc-public.fix'].map((name) => [
    'select exists(subject) select exists(description)',
    '',
    { [`fixes/${name}`]: readText(packageFile(`fixes/${name}`)) },
  ]),
])('%j is accepted in silence %s', (...args) => expect(warningsOf(...args)).toEqual([]));

test('a site publishes nothing by such a rule', async () => {
  await expect(siteWith('reject marc_match(949a, HS)').publish([RECORD])).rejects.toThrow('949a is withheld');
});

test('without a site, the rule is refused only where the script does not see the field', async () => {
  const file = siteWith('').write('one.xml', RECORD);
  const run = (...args) => pressmark(['convert', file, ...args, '--fix', 'select marc_match(949a, HS)']);
  expect(await run('--to', 'mrk')).toMatchObject({ status: 0, stdout: expect.stringContaining('Diary') });
  const refused = await run('--fix', 'marc-to-edm.fix');
  expect(refused.stderr).toContain('949a is withheld');
  expect(refused.status).not.toBe(0);
});

test('without a site, a rule is refused before any record is read, if the script gets the public view', async () => {
  const mapping = { ...defaultMapping(), scripts: [{ text: 'use_model(edm) reject marc_has(949)' }] };
  const open = (to) =>
    BatchProcessor.open(to === 'inspect' ? inspectionStep : conversionStep, mapping, { to, scripts: 'given' });
  for (const to of ['inspect', 'turtle', 'oai_dc', 'csv', 'solr']) await expect(open(to)).rejects.toThrow('"withdraw"');
  await expect(open('marcxml')).resolves.toBeDefined();
});
