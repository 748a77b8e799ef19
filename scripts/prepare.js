// Builds the package when npm installs it from a checkout or a git URL, or packs it.
//
// For a git URL, npm clones the repository and runs a second `npm install` there to fetch the build tools. That one
// inherits --global, so it fetches nothing, and links the temporary clone where the package is about to be unpacked.
// This script fetches the tools and removes the link. package.json bundles one small dependency for the same reason:
// npm then unpacks this package before its dependencies, which the second install would otherwise delete.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';

const ROOT = resolve(import.meta.dirname, '..');
const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global_prefix: prefix, npm_execpath: npm } = process.env;
const isGlobal = process.env.npm_config_global === 'true' || process.env.npm_config_location === 'global';

if (gitUrl && isGlobal) {
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/pressmark');
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
if (isGlobal && !existsSync(join(ROOT, 'node_modules/typescript'))) {
  const options = ['--global=false', '--location=project', '--include=dev', '--ignore-scripts', '--no-audit'];
  execFileSync(process.execPath, [npm, 'ci', '--prefix', ROOT, ...options], { cwd: ROOT, stdio: 'inherit' });
}
await import('./build.js');
