// This replaces src/support/match-files.ts, of which scripts need only `include(edm/*.fix)`.
import { matchesGlob, resolve } from 'pathe';
import { FILES } from './package.ts';

export function matchFiles(pattern: string, directory: string): string[] {
  return [...FILES.keys()].filter((path) => matchesGlob(path, resolve(directory, pattern)));
}
