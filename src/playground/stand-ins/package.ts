// This replaces src/support/package.ts. The build puts the bundled scripts and tables here, each under its path in the package.
declare const PACKAGE: { version: string; files: Record<string, string> };

export const VERSION: string = PACKAGE.version;
export const FILES: ReadonlyMap<string, string> = new Map(Object.entries(PACKAGE.files));

export function packageFile(path: string): string {
  return `/${path}`;
}
