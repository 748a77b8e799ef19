// The W3C's query evaluation tests, on both engines. Oxigraph's answers define what is right, so the index on disk must
// pass each test that Oxigraph passes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { load } from 'cheerio';
import { parse, Store } from 'oxigraph';
import { afterAll, expect, test } from 'vitest';
import { formOf } from '../../src/channels/sparql/query.ts';
import { makeLiteral } from '../../src/rdf/literal.ts';
import { BothEngines } from '../support/disk.ts';
import { shared } from '../support/shared.ts';

const PREFIXES = `PREFIX mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#>
  PREFIX qt: <http://www.w3.org/2001/sw/DataAccess/tests/test-query#>
  PREFIX rs: <http://www.w3.org/2001/sw/DataAccess/tests/result-set#>
  PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>`;

const folder = mkdtempSync(join(tmpdir(), 'pressmark-w3c-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const textAt = (url) => readFileSync(fileURLToPath(url), 'utf8');
const quadsAt = (url) => parse(textAt(url), { format: extname(url).slice(1), base_iri: url });
const isBlank = (term) => typeof term === 'string' && term.startsWith('_:');

/** Both engines store a number or a date in its canonical form, so the expected results are compared in that form. */
function termOf({ termType, value, language, datatype }) {
  if (termType !== 'Literal') return termType === 'BlankNode' ? `_:${value}` : value;
  return makeLiteral(value, { language, datatype: datatype?.value });
}

const tripleOf = ({ subject, predicate, object }) => [subject, predicate, object].map(termOf);

function termOfBinding({ type, value, datatype, 'xml:lang': language }) {
  const termType = { uri: 'NamedNode', bnode: 'BlankNode' }[type] ?? 'Literal';
  return termOf({ termType, value, language, datatype: { value: datatype } });
}

// Every kind of result is read as a list of rows, each of which is an object.

const rowsOfGraph = (quads) => quads.map((quad) => ({ ...tripleOf(quad) }));

function rowsOfJson(text) {
  const { boolean, results } = JSON.parse(text);
  const rowOf = (row) => Object.fromEntries(Object.entries(row).map(([name, one]) => [name, termOfBinding(one)]));
  return results ? results.bindings.map(rowOf) : [{ boolean: String(boolean) }];
}

function rowsOfXml(text) {
  const $ = load(text, { xml: true });
  if ($('boolean').length > 0) return [{ boolean: $('boolean').text().trim() }];
  const entryOf = (term) => [
    term.parent.attribs.name,
    termOfBinding({ ...term.attribs, type: term.name, value: $(term).text() }),
  ];
  return [...$('result')].map((result) => Object.fromEntries([...$('binding > *', result)].map(entryOf)));
}

function rowsOfResultSet(quads) {
  const store = new Store(quads);
  const [ask] = store.query(`${PREFIXES} SELECT * { [] rs:boolean ?boolean }`);
  if (ask) return [{ boolean: ask.get('boolean').value }];
  const rows = new Map();
  for (const cell of store.query(`${PREFIXES} SELECT * { [] rs:solution ?row OPTIONAL { ?row rs:index ?index }
    OPTIONAL { ?row rs:binding [ rs:variable ?name; rs:value ?value ] } } ORDER BY ?index`)) {
    const key = cell.get('row').value;
    rows.set(key, {
      ...rows.get(key),
      ...(cell.has('name') && { [cell.get('name').value]: termOf(cell.get('value')) }),
    });
  }
  return [...rows.values()];
}

function expectedAt(url, isGraph) {
  if (url.endsWith('.srx')) return rowsOfXml(textAt(url));
  if (url.endsWith('.srj')) return rowsOfJson(textAt(url));
  return (isGraph ? rowsOfGraph : rowsOfResultSet)(quadsAt(url));
}

/** Whether two results are the same, if the blank nodes of one are renamed. */
function isSame(expected, found, isOrdered, names = new Map()) {
  if (expected.length !== found.length) return false;
  const [row, ...rest] = expected;
  if (!row) return true;
  for (const [index, other] of found.slice(0, isOrdered ? 1 : undefined).entries()) {
    const renamed = new Map(names);
    const matches = (a, b) => {
      if (!isBlank(a) || !isBlank(b)) return JSON.stringify(a) === JSON.stringify(b);
      if (!renamed.has(a) && ![...renamed.values()].includes(b)) renamed.set(a, b);
      return renamed.get(a) === b;
    };
    if (!Object.keys({ ...row, ...other }).every((name) => matches(row[name], other[name]))) continue;
    if (isSame(rest, found.toSpliced(index, 1), isOrdered, renamed)) return true;
    // Another choice of row can help only if this one has given a blank node its name.
    if (renamed.size === names.size) return false;
  }
  return false;
}

/** The tests that need no named graphs, by the address of their data. */
function testsByData() {
  const groups = new Map();
  for (const path of readdirSync(folder, { recursive: true }).sort()) {
    if (!path.endsWith('manifest.ttl')) continue;
    const manifest = new Store(quadsAt(pathToFileURL(join(folder, path)).href));
    for (const row of manifest.query(`${PREFIXES} SELECT * { [] mf:entries/rdf:rest*/rdf:first ?name .
      ?name a mf:QueryEvaluationTest; mf:action ?action; mf:result ?result . ?action qt:query ?query
      OPTIONAL { ?action qt:data ?data } FILTER NOT EXISTS { ?action qt:graphData [] } }`)) {
      const one = Object.fromEntries([...row].map(([name, { value }]) => [name, value]));
      if (!/\bFROM\s+(NAMED|<)/i.test(textAt(one.query))) groups.set(one.data, [...(groups.get(one.data) ?? []), one]);
    }
  }
  return groups;
}

/** Runs a test, and says what went wrong, if anything did. */
async function faultOf({ query, result }, answer) {
  const text = textAt(query);
  const isGraph = formOf(text) === 'graph';
  const expected = expectedAt(result, isGraph);
  try {
    const written = await answer(text, { base: query, format: isGraph ? 'ntriples' : 'json' });
    const found = isGraph ? rowsOfGraph(parse(written, { format: 'nt' })) : rowsOfJson(written);
    // The order of a subquery does not count.
    return isSame(expected, found, !isGraph && /ORDER\s+BY[^}]*$/i.test(text)) ? undefined : written;
  } catch (error) {
    return String(error);
  }
}

test('each evaluation test that passes on Oxigraph passes on disk', async () => {
  execFileSync('tar', ['xzf', shared('corpus/more/w3c-sparql-tests.tar.gz'), '-C', folder]);
  const faults = {};
  let passed = 0;
  for (const [data, tests] of testsByData()) {
    const both = await BothEngines.of(data ? quadsAt(data).map(tripleOf) : []);
    for (const one of tests) {
      if ((await faultOf(one, both.inMemory.bind(both))) !== undefined) continue;
      const onDisk = await faultOf(one, both.onDisk.bind(both));
      if (onDisk === undefined) passed++;
      else faults[one.name] = onDisk;
    }
    both.close();
  }
  expect(faults).toEqual({});
  expect(passed).toBeGreaterThanOrEqual(439);
});
