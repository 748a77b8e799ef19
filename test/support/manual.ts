import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, outputOf, PRESSMARK } from './cli.ts';

export const pageOf = (name) => readFileSync(join(CHECKOUT, 'docs', name), 'utf8');

/** In a console block, a command begins with "$ " and goes on in the indented lines after a \, a | or an open quote. */
export function commandsIn(block) {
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

/** The standard output of a line of shell, in which `pressmark` is this checkout's. */
export async function inShell(command, cwd) {
  const [NODE, MAIN] = PRESSMARK;
  const script = `pressmark() { "$NODE" "$MAIN" "$@"; }\n${command}`;
  return (await outputOf(['sh', '-c', script], { cwd, env: { ...process.env, NODE, MAIN } })).replaceAll('\r\n', '\n');
}
