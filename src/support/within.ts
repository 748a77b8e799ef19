import { isAbsolute, relative } from 'node:path';

/** The path relative to the folder, or nothing if it lies outside. */
export function within(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  return way.startsWith('..') || isAbsolute(way) ? undefined : way;
}
