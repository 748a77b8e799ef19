import { wktToGeoJSON } from '@terraformer/wkt';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonSplitter } from '../../src/formats/json/json.ts';
import { read } from './support.ts';

const RECORDS = [{ id: 1, results: [{ id: 9 }] }, { id: '}"\\' }];
const at = (element) => ({ from: { element } });

test.each([
  ['results', { note: 'results', facets: { results: [{ id: 0 }] }, results: RECORDS, next: null }],
  ['response.docs', { response: { docs: RECORDS } }],
  ['response/docs', RECORDS.map((record) => ({ response: { docs: [record] } }))],
])('element %s names the list of records', async (element, reply) => {
  expect((await read(JSON.stringify(reply, null, 2), at(element))).records).toEqual(RECORDS);
  expect((await read(JSON.stringify(reply))).records).toEqual([reply].flat());
});

test.each([
  ['{"items": [{}], "tags": []}', 'no list of records at "results". It has lists at "items", "tags".'],
  ['{"error": "Sign in", "results": null}', 'no list of records at "results"'],
  ['{"results": [{"id": 1}, 2]}', 'Each record must be a JSON object'],
  ['{"results": [{"id": 1},', 'cut short'],
])('%s is refused', async (file, message) => {
  await expect(read(file, at('results'))).rejects.toThrow(message);
});

test('any records come out of any wrapper, in chunks of any size', () => {
  const object = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
  const check = (before, records, size) => {
    const bytes = Buffer.from(JSON.stringify({ before, records, after: before }));
    const splitter = new JsonSplitter('records');
    const rawRecords = [];
    for (let i = 0; i < bytes.length; i += size) rawRecords.push(...splitter.push(bytes.subarray(i, i + size)));
    expect([...rawRecords, ...splitter.end()].map(({ bytes }) => String(bytes))).toEqual(
      records.map((record) => JSON.stringify(record)),
    );
  };
  fc.assert(fc.property(object, fc.array(object), fc.integer({ min: 1, max: 50 }), check), { seed: 7 });
});

const POINT = { type: 'Point', coordinates: [4.9, 52.37] };
const RING = JSON.parse('[[0, 0], [1, 0], [1, -1.5], [0, 0]]');
const feature = (geometry, more = {}) => ({ type: 'Feature', properties: null, geometry, ...more });
const collection = (features, more = {}) => JSON.stringify({ type: 'FeatureCollection', features, ...more });
const named = (name) => ({ crs: { type: 'name', properties: { name } } });

test('a feature is a record', async () => {
  const features = [feature(POINT, { id: 7, properties: { name: 'Dam', wkt: 'own' } }), feature(null)];
  const records = [{ _id: '7', name: 'Dam', wkt_2: 'own', wkt: 'POINT(4.9 52.37)', _geometry: POINT }, {}];
  const file = collection(features, named('urn:ogc:def:crs:OGC:1.3:CRS84'));
  expect(await read(file)).toMatchObject({ format: 'geojson', records });
  expect((await read(features.map((one) => JSON.stringify(one)).join('\n'), { from: 'geojson' })).records).toEqual(
    records,
  );
  expect((await read(file, { from: 'json' })).records).toEqual([JSON.parse(file)]);
  expect((await read(`{"map": ${file}}`)).format).toBe('json');
});

test.each(
  Object.entries({
    MultiPoint: RING,
    LineString: RING,
    MultiLineString: [RING],
    Polygon: [RING, RING],
    MultiPolygon: [[RING]],
  }),
)('a %s comes back from its Well-Known Text', async (type, coordinates) => {
  const { records } = await read(collection([feature({ type, coordinates })]));
  expect(wktToGeoJSON(records[0].wkt)).toEqual({ type, coordinates });
});

test('coordinates that are not degrees are never published', async () => {
  await expect(read(collection([feature(POINT)], named('EPSG:4230')))).rejects.toThrow('are in EPSG:4230');
  const metres = { type: 'Point', coordinates: [121_000, 487_000] };
  const { records, skipped } = await read(collection([feature(metres), feature(POINT)]));
  expect(records).toHaveLength(1);
  expect(skipped[0].reason).toMatch('not a longitude and a latitude');
});
