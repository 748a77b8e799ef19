import { UserError } from '../../support/errors.ts';
import { type DataRecord, isObject, type Value } from '../../support/record.ts';
import type { RawRecord, Reader, ReadOptions, Splitter } from '../reader.ts';
import { JsonSplitter, jsonReader, outlineOf, parseObject } from './json.ts';

const REMEDY = 'Export it again in WGS 84 (EPSG:4326)';
/** For each type of geometry, the number of lists that enclose a position. */
const NESTING = new Map(
  Object.entries({ Point: 0, MultiPoint: 1, LineString: 1, MultiLineString: 2, Polygon: 2, MultiPolygon: 3 }),
);

export const geojsonReader: Reader = {
  title: 'GeoJSON',

  recognises(head: Buffer): boolean {
    const outline = head.toString().trimStart().startsWith('{') ? outlineOf(head) : '';
    // If a file's keys are sorted, "type" comes after all the features, and so may lie beyond the head.
    const beginsWithFeatures = outline.endsWith('"features":[') && /"coordinates"\s*:/.test(head.toString());
    return outline.includes('"type":"FeatureCollection"') || beginsWithFeatures;
  },

  splitter(head: Buffer, options: ReadOptions = {}): Splitter | Promise<Splitter> {
    // Features also come alone, in a list, or one on each line.
    if (options.element || /"type":"Feature"|"geometry":/.test(outlineOf(head))) {
      return jsonReader.splitter(head, options);
    }
    return new JsonSplitter('features', { crs: (raw) => checkSystem(parseObject(raw), '.') });
  },

  parse(raw: RawRecord): DataRecord {
    const { type, id, properties = null, geometry = null, crs } = parseObject(raw);
    if (type !== 'Feature') throw new UserError(`its "type" is ${JSON.stringify(type ?? null)}, not "Feature"`);
    if (properties !== null && !isObject(properties) && JSON.stringify(properties) !== '[]') {
      throw new UserError('its "properties" are not an object');
    }
    checkSystem(crs);
    const wkt = geometry === null ? undefined : wktOf(geometry);
    const own: DataRecord = {
      ...((typeof id === 'string' || typeof id === 'number') && { _id: String(id) }),
      ...(wkt && { _geometry: geometry, wkt }),
    };
    const named = Object.entries(properties ?? {}).map(([key, value]) => [
      Object.hasOwn(own, key) ? `${key}_2` : key,
      value,
    ]);
    return { ...own, ...Object.fromEntries(named) };
  },

  identify: () => undefined,
};

/** Throws if a file names a coordinate system other than WGS 84. RFC 7946 forbids that, but older files may do it. */
function checkSystem(crs: Value | undefined, stop = ''): void {
  if (!isObject(crs)) return;
  const { name, code, href } = isObject(crs.properties) ? crs.properties : crs;
  const system = String(name ?? code ?? href ?? 'an unnamed system');
  if (!/(CRS:?84h?|\b4326|\b4979|^WGS ?84)$/i.test(system)) {
    throw new UserError(`its coordinates are in ${system}, not in degrees of WGS 84. ${REMEDY}${stop}`);
  }
}

/** Writes a geometry as Well-Known Text, without heights. An empty geometry gives nothing. */
function wktOf(geometry: Value, depth = 0): string | undefined {
  const { type, coordinates, geometries, crs } = isObject(geometry) ? geometry : ({} as DataRecord);
  checkSystem(crs);
  if (type === 'GeometryCollection' && Array.isArray(geometries) && depth < 10) {
    const parts = geometries.flatMap((part) => wktOf(part, depth + 1) ?? []);
    return parts.length > 0 ? `GEOMETRYCOLLECTION(${parts.join(', ')})` : undefined;
  }
  const nesting = NESTING.get(String(type));
  if (nesting === undefined || !Array.isArray(coordinates)) throw new UserError('its "geometry" is not one of GeoJSON');
  if (coordinates.length === 0) return undefined;
  const list = (value: Value, level: number): string => {
    if (level === 0) return String(type).endsWith('Point') ? `(${positionOf(value)})` : positionOf(value);
    if (!Array.isArray(value) || value.length === 0) throw new UserError(`its coordinates do not make a ${type}`);
    return `(${value.map((part) => list(part, level - 1)).join(', ')})`;
  };
  return String(type).toUpperCase() + list(coordinates, nesting);
}

function positionOf(position: Value): string {
  // Some programs write numbers in quotes.
  const [x, y] = (Array.isArray(position) ? position : []).map((value) =>
    typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value,
  );
  if (typeof x !== 'number' || typeof y !== 'number') {
    throw new UserError(`its position ${JSON.stringify(position).slice(0, 40)} is not a pair of numbers`);
  }
  // Maps of the Pacific go on past 180 degrees.
  if (Math.abs(x) > 360 || Math.abs(y) > 90) {
    throw new UserError(`its position ${x}, ${y} is not a longitude and a latitude in degrees. ${REMEDY}`);
  }
  return `${x} ${y}`;
}
