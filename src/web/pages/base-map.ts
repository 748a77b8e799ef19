// Draws the world once, from Natural Earth, so that maps need no tile server. x is longitude, and y is minus latitude.
import { createRequire } from 'node:module';
import { type GeoPermissibleObjects, geoEquirectangular, geoPath } from 'd3-geo';
import { feature, mesh } from 'topojson-client';

export function drawWorld(): string {
  const world = createRequire(import.meta.url)('world-atlas/countries-50m.json');
  const inDegrees = geoEquirectangular()
    .scale(180 / Math.PI)
    .translate([0, 0]);
  const path = (id: string, shape: GeoPermissibleObjects): string =>
    `<path id="${id}" vector-effect="non-scaling-stroke" d="${geoPath(inDegrees).digits(2)(shape)}"/>`;
  const land = path('land', feature(world, world.objects.land));
  const shared = mesh(world, world.objects.countries, (one, other) => one !== other);
  const borders = path('borders', shared);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-180 -90 360 180">${land}${borders}</svg>`;
}
