import { compileScripts, type FixOptions } from '../fix/compile.ts';
import { ScriptFiles } from '../mapping/script-files.ts';
import type { DataRecord } from '../support/record.ts';

export interface CompileOptions extends FixOptions {
  /** The script's file. Messages name it, and the files that the script names are looked for beside it first. */
  path?: string;
}

/** Compiles a Fix script to a function that gives the fixed copy of a record, or null if the script rejects it. */
export function compileFix(script: string, options: CompileOptions = {}): (record: DataRecord) => DataRecord | null {
  const { path, ...rest } = options;
  const fix = compileScripts([{ text: script, path }], { files: new ScriptFiles(process.cwd()), ...rest });
  return (record) => fix.run(structuredClone(record));
}
