import { chosen } from '../commands/mapping-options.ts';
import { ScriptFiles } from '../mapping/script-files.ts';
import { GENERATORS } from '../model/generate/generators.ts';
import { parseModel } from '../model/table.ts';
import { writeText } from './output.ts';
import { withWarnings } from './terminal.ts';

export async function modelCommand(names: string[], options: { to: string; output?: string }): Promise<void> {
  const generate = GENERATORS[chosen('--to', options.to, GENERATORS)];
  const files = new ScriptFiles(process.cwd());
  const tables = (names.length > 0 ? names : ['edm']).map((name) => files.readModel(name, undefined));
  await withWarnings((warn) => writeText(generate(parseModel(tables, warn)), options.output));
}
