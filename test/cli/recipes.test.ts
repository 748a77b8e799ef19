import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, outputOf, PRESSMARK } from '../support/cli.ts';

const page = readFileSync(join(CHECKOUT, 'docs/recipes.md'), 'utf8');

/** In a console block, a command begins with "$ " and goes on in the indented lines after a \, a | or an open quote. */
function commandsIn(block) {
  return block
    .split(/^\$ /m)
    .slice(1)
    .map((text) => {
      const lines = text.split('\n');
      let command = lines.shift();
      while (/[\\|]$/.test(command) || command.split("'").length % 2 === 0) command += `\n${lines.shift()}`;
      return { command, shown: lines.join('\n') };
    });
}

const recipes = page
  .split(/^## /m)
  .slice(1)
  .map((section) => [
    section.split('\n', 1)[0],
    [...section.matchAll(/^```console\n(.*?)^```/gms)].flatMap(([, block]) => commandsIn(block)),
  ]);

test.each(recipes)('%s', async (_, commands) => {
  expect(commands.some(({ command }) => command.startsWith('pressmark '))).toBe(true);
  const [node, main] = PRESSMARK;
  const options = { cwd: join(CHECKOUT, 'examples'), env: { ...process.env, NODE: node, MAIN: main } };
  for (const { command, shown } of commands) {
    const printed = await outputOf(['sh', '-c', `pressmark() { "$NODE" "$MAIN" "$@"; }\n${command}`], options);
    expect(printed.replaceAll('\r\n', '\n'), command).toBe(shown);
  }
});
