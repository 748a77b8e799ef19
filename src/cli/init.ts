import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SETTINGS_FILE } from '../site/settings-file.ts';
import { SETTINGS_TEMPLATE } from '../site/template.ts';
import { UserError } from '../support/errors.ts';
import { withFileErrors } from '../support/text-file.ts';
import { say } from './terminal.ts';

export function initCommand(directory: string): void {
  const path = join(directory, SETTINGS_FILE);
  const exports = join(directory, 'exports');
  if (existsSync(path)) throw new UserError(`${path} exists already, and was left as it is.`);
  withFileErrors(directory, () => {
    mkdirSync(exports, { recursive: true });
    writeFileSync(path, SETTINGS_TEMPLATE, { flag: 'wx' });
  });
  say(`Wrote ${path}. Put your MARC exports in ${exports}, then run:`);
  const site = /\s/.test(directory) ? `"${directory}"` : directory;
  say(`  pressmark publish --site ${site}\n  pressmark serve --site ${site}`);
}
