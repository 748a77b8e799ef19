// This replaces node:fs, support/package.ts and support/match-files.ts. Only the bundled scripts and tables exist.
import { matchesGlob, resolve } from 'pathe';

/** The build puts the files here, each under its path in the package. */
declare const PACKAGE: { version: string; files: Record<string, string> };

export const VERSION: string = PACKAGE.version;
const FILES: ReadonlyMap<string, string> = new Map(Object.entries(PACKAGE.files));

export function packageFile(path: string): string {
  return `/${path}`;
}

export function existsSync(path: string): boolean {
  return FILES.has(path);
}

export function readFileSync(path: string, encoding?: BufferEncoding): Buffer | string {
  const text = FILES.get(path);
  if (text === undefined) throw Object.assign(new Error(path), { code: 'ENOENT' });
  return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
}

/** Lists the bundled files that match a pattern, as the bundled mapping's `include` needs. */
export function matchFiles(pattern: string, directory: string): string[] {
  return [...FILES.keys()].filter((path) => matchesGlob(path, resolve(directory, pattern)));
}
