import { expect, test } from 'vitest';
import { hasService } from '../../src/channels/sparql/service/local.ts';

test.each([
  'ASK { SERVICE <urn:a> {} }',
  'ASK{?s ?p ?o.service<urn:a>{}}',
  'ASK { ?s ?p "a"@en.SERVICE SILENT ?x {} }',
  'ASK { ?s <urn:a#b> "" SERVICE <urn:a> {} }',
  `ASK { ?s <urn:it's> "\\"#" SERVICE <urn:a> { ?s ?p 'x' } }`,
  'ASK { ?s e:a\\#b 1 SERVICE e:x {} }',
  'ASK { FILTER (1 < 2) SERVICE <urn:a> {} }',
  'ASK { # "\n SERVICE <urn:a> { ?s ?p "" } }',
])('SERVICE is found in %s', (query) => expect(hasService(query)).toBe(true));

test.each([
  "ASK { ?s ?p \"SERVICE <urn:a> {}\", 'a \\' SERVICE' }",
  'ASK { ?s ?p """a "\n SERVICE "" b""" }',
  'ASK { ?s <http://a.org/SERVICE> ?o } # SERVICE',
  'ASK { ?service $SERVICE _:service, "a"@service, ?éservice }',
  'PREFIX service: <urn:a> ASK { service:a e:service e:a.service, :self-service, my.service:a }',
])('SERVICE is not found in %s', (query) => expect(hasService(query)).toBe(false));
