import { wktToGeoJSON } from '@terraformer/wkt';
import type { Child } from 'hono/jsx';
import type { View } from '../view.ts';

type Point = [longitude: number, latitude: number];
type Box = { west: number; south: number; east: number; north: number };

interface Shape {
  /** Each path is a ring, a line or a single point. */
  paths: Point[][];
  isArea: boolean;
  box: Box;
}

const MAX_LENGTH = 200_000;
const CRS84 = /^\s*<[^>]*CRS84>\s*/i;
const [WIDTH, HEIGHT] = [800, 400];
/** A map spans at least this many degrees of latitude, since the base map has only coasts and countries. */
const LEAST_HEIGHT = 9;
const MARGIN = 1.3;
/** A shape smaller than this, in the drawing's units, is marked with a dot. */
const LEAST_SIZE = 8;

interface Place {
  shape: Shape;
  label?: string;
  href?: string;
}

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

export function mapOf({ links }: View, name: string, places: Place[]): Child {
  const { project, transform, shifts } = frameFor(boxOf(places.flatMap(({ shape }) => shape.paths)));
  const world = links.asset('world.svg');
  const size = ({ shape: { box } }: Place): number => (box.east - box.west) * (box.north - box.south);
  return (
    <svg
      class={places.length > 12 ? 'map crowded' : 'map'}
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role={places.some(({ href }) => href) ? 'group' : 'img'}
      aria-label={name}
    >
      <g transform={transform}>
        {shifts.map((x) => [
          <use class="land" href={`${world}#land`} x={x} />,
          <use class="borders" href={`${world}#borders`} x={x} />,
        ])}
      </g>
      {/* Small shapes are drawn last, so that larger ones do not cover their links. */}
      {places
        .toSorted((a, b) => size(b) - size(a))
        .map(({ shape, label, href }) => {
          const drawn = [label && <title>{label}</title>, draw(shape, project)];
          return href ? <a href={href}>{drawn}</a> : <g>{drawn}</g>;
        })}
    </svg>
  );
}

function draw({ paths, isArea }: Shape, project: (path: Point[]) => Point[]): Child {
  return paths.map(project).map((points) => {
    const [x = 0, y = 0] = points[0] ?? [];
    if (points.every(([a, b]) => Math.abs(a - x) < LEAST_SIZE && Math.abs(b - y) < LEAST_SIZE)) {
      return <circle cx={x} cy={y} r="6" />;
    }
    return isArea ? <polygon points={points.join(' ')} /> : <polyline points={points.join(' ')} />;
  });
}

/** Fits an equirectangular projection to a box, so that shapes are true at its middle. */
function frameFor({ west, south, east, north }: Box): {
  project(path: Point[]): Point[];
  transform: string;
  /** The world is drawn at each of these offsets. There are two when the view crosses the date line. */
  shifts: number[];
} {
  const heightFor = (squeeze: number): number =>
    Math.max(LEAST_HEIGHT, MARGIN * (north - south), (MARGIN * (east - west) * squeeze * HEIGHT) / WIDTH);
  const local = Math.max(0.4, Math.cos(((north + south) / 2) * (Math.PI / 180)));
  const isWorld = heightFor(local) > 180 * local;
  const height = Math.min(180, heightFor(isWorld ? 1 : local));
  const scaleY = HEIGHT / height;
  const scaleX = scaleY * (isWorld ? 1 : local);
  const x = height === 180 && east <= 180 ? 0 : (west + east) / 2;
  const y = Math.max(-90 + height / 2, Math.min(90 - height / 2, (north + south) / 2));
  const [left, top] = [x - WIDTH / 2 / scaleX, y + height / 2];
  const round = (value: number): number => Math.round(value * 10) / 10;
  return {
    project(path) {
      const shift = east > 180 && path.some(([longitude]) => longitude < 0) ? 360 : 0;
      return path.map(([a, b]) => [round((a + shift - left) * scaleX), round((top - b) * scaleY)]);
    },
    transform: `scale(${scaleX.toFixed(4)} ${scaleY.toFixed(4)}) translate(${(-left).toFixed(3)} ${top.toFixed(3)})`,
    shifts: [0, ...(left < -180 ? [-360] : []), ...(left + WIDTH / scaleX > 180.01 ? [360] : [])],
  };
}

/** Writes a box as in "52°22′ N – 52°23′ N, 4°53′ E – 4°55′ E". */
export function coordinatesOf({ t }: View, { west, south, east, north }: Box): string {
  const angle = (degrees: number, positive: number): string => {
    const minutes = Math.round(Math.abs(degrees) * 60);
    const rest = minutes % 60 === 0 ? '' : `${minutes % 60}′`;
    return `${Math.floor(minutes / 60)}°${rest}\u00a0${t.record.compass[degrees < 0 ? positive + 2 : positive]}`;
  };
  const span = (...ends: string[]): string => [...new Set(ends)].join(' – ');
  return `${span(angle(south, 0), angle(north, 0))}, ${span(angle(west, 1), angle(east > 180 ? east - 360 : east, 1))}`;
}
