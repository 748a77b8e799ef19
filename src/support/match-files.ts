import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { globSync } from 'tinyglobby';

const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

/** The files that a pattern matches, with `_2` before `_10`. */
export function matchFiles(pattern: string, directory: string): string[] {
  // Alma puts brackets in its file names, which a pattern would read as a choice of characters.
  const literal = resolve(directory, pattern);
  if (existsSync(literal)) return [literal];
  const escaped = pattern.replace(/[[\]()]/g, '\\$&');
  return globSync(escaped, { cwd: directory, absolute: true, expandDirectories: false }).sort(NATURAL_ORDER.compare);
}
