import { wktToGeoJSON } from '@terraformer/wkt';

export type Point = [longitude: number, latitude: number];
export type Box = { west: number; south: number; east: number; north: number };

export interface Shape {
  /** Each path is a ring, a line or a single point. */
  paths: Point[][];
  isArea: boolean;
  box: Box;
}

const MAX_LENGTH = 200_000;
const CRS84 = /^\s*<[^>]*CRS84>\s*/i;

/** Reads Well-Known Text in degrees, longitude first. Returns undefined for any other text. */
export function shapeOf(wkt: string): Shape | undefined {
  try {
    const geometry = wkt.length > MAX_LENGTH ? undefined : wktToGeoJSON(wkt.replace(CRS84, '').toUpperCase());
    if (!geometry || !('coordinates' in geometry)) return undefined;
    const { type, coordinates } = geometry;
    const paths = pathsOf(coordinates, type.endsWith('Point'));
    const points = paths.flat();
    if (points.length === 0 || !points.every(([x, y]) => Math.abs(x) <= 180 && Math.abs(y) <= 90)) return undefined;
    return { paths, isArea: type.endsWith('Polygon'), box: boxOf(paths) };
  } catch {
    // A geometry that cannot be read is shown as text.
    return undefined;
  }
}

function pathsOf(coordinates: unknown[], arePoints: boolean): Point[][] {
  if (typeof coordinates[0] === 'number') return [[coordinates as Point]];
  const isPath = !arePoints && typeof (coordinates[0] as unknown[] | undefined)?.[0] === 'number';
  return isPath ? [coordinates as Point[]] : coordinates.flatMap((part) => pathsOf(part as unknown[], arePoints));
}

/** Returns the narrowest box around some paths. A box that crosses the date line has its east beyond 180. */
export function boxOf(paths: Point[][]): Box {
  const boxes = paths.map((path) => around(path.map(([x, y]) => ({ west: x, east: x, south: y, north: y }))));
  const plain = around(boxes);
  const across = around(
    boxes.map((box) => (box.west < 0 ? { ...box, west: box.west + 360, east: box.east + 360 } : box)),
  );
  const width = ({ west, east }: Box): number => east - west;
  return width(across) < width(plain) && across.west < 180 && width(across) < 180 ? across : plain;
}

function around(boxes: Box[]): Box {
  return boxes.reduce((a, b) => ({
    west: Math.min(a.west, b.west),
    south: Math.min(a.south, b.south),
    east: Math.max(a.east, b.east),
    north: Math.max(a.north, b.north),
  }));
}
