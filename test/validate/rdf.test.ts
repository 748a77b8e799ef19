import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { validateCommand } from '../../src/cli/validate.ts';
import { readGraph } from '../../src/commands/validate/validate.ts';
import { TestSite } from '../support/site.ts';

test.each(['format: turtle', 'files: "*.ttl"'])('RDF for a source with %s goes through its script', async (setting) => {
  const site = new TestSite(`sources: { catalogue: { ${setting}, fix: rdf.fix } }`, {
    'rdf.fix': 'use_model(edm) aref_query(dct_title, title) retain(title)',
  });
  const file = site.write('in.ttl', '<https://example.org/7> <http://purl.org/dc/terms/title> "Kaart" .');
  const output = join(site.directory, 'report.json');
  await validateCommand([file], { site: site.directory, output });
  expect(JSON.parse(readFileSync(output, 'utf8'))).toMatchObject({ records: 1, conforms: true });
});

test('RDF/XML that is cut short is refused', () => {
  const start = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description rdf:about="urn:a"><rdf:value>b</rdf:value></rdf:Description>`;
  const folder = new TestSite();
  expect(readGraph([folder.write('whole.rdf', `${start}</rdf:RDF>`)])).toHaveLength(1);
  expect(() => readGraph([folder.write('cut.rdf', start)])).toThrow('cut short');
});
