import { isAbsolute, relative } from 'node:path';

/** The way from a folder to a path inside it. */
export function within(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  return way.startsWith('..') || isAbsolute(way) ? undefined : way;
}
