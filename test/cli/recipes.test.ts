import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/cli.ts';
import { commandsIn, inShell, pageOf } from '../support/manual.ts';

const recipes = pageOf('recipes.md')
  .split(/^## /m)
  .slice(1)
  .map((section) => [
    section.split('\n', 1)[0],
    [...section.matchAll(/^```console\n(.*?)^```/gms)].flatMap(([, block]) => commandsIn(block)),
  ]);

test.each(recipes)('%s', async (_, commands) => {
  expect(commands.some(({ command }) => command.startsWith('pressmark '))).toBe(true);
  for (const { command, shown } of commands) {
    expect(await inShell(command, join(CHECKOUT, 'examples')), command).toBe(shown);
  }
});
