import { convert } from '../commands/convert/convert.ts';
import { planOf, type SourceOptions } from '../commands/convert/plan.ts';
import { chosen } from '../commands/mapping-options.ts';
import { FIELD_FORMATS, WRITERS } from '../formats/formats.ts';
import { OUTPUTS } from '../model/outputs/outputs.ts';
import { SYNTAXES } from '../rdf/syntaxes.ts';
import { readFiles, STANDARD_INPUT } from '../sources/files.ts';
import { UserError } from '../support/errors.ts';
import { plural } from '../support/plural.ts';
import { formatByName, formatSettings, type OutputOptions, writeConverted } from './convert-output.ts';
import { saySummary, sayWarnings } from './summary.ts';
import { newReport, say, withProgress } from './terminal.ts';

interface Options extends SourceOptions, OutputOptions {
  to?: string;
  mergeBy?: string;
  fixMerged?: string[];
}

export async function convertCommand(files: string[], options: Options): Promise<void> {
  const to = chosen('--to', options.to ?? formatByName(options.output), {
    ...SYNTAXES,
    ...OUTPUTS,
    ...WRITERS,
    ...FIELD_FORMATS,
  });
  const settings = formatSettings(to, options);
  const { mergeBy, fixMerged } = options;
  if (mergeBy === undefined && fixMerged) throw new UserError('--fix-merged needs --merge-by.');
  if (mergeBy?.trim() === '') throw new UserError('--merge-by needs a path, such as _id or 020a.');
  if (mergeBy && options.site) throw new UserError('A site does not merge records. Leave out --site or --merge-by.');
  if (files.length === 0 && process.stdin.isTTY) throw new UserError('Name a file to convert, or pipe one in.');

  // --fix replaces the bundled mapping, so with --fix and without --fix-merged no script runs after the merge.
  const last = mergeBy ? { ...options, id: undefined, fix: fixMerged ?? (options.fix && []) } : options;
  const { mapping, conversion, reading } = await planOf(to, last);
  Object.assign(conversion, settings);
  const report = newReport();
  const afterMerge = newReport();
  await withProgress(files, report, async (onRead) => {
    const input = readFiles(files.length > 0 ? files : [STANDARD_INPUT], reading, onRead);
    if (!mergeBy) return writeConverted(convert(mapping, conversion, input, report), conversion, options, report.warn);
    const { merged } = await import('../commands/convert/merge/merge.ts');
    const first = await planOf('jsonl', options);
    const keyed = convert(first.mapping, { ...first.conversion, to, mergeBy }, input, report);
    const bytes = convert(mapping, conversion, merged(keyed, mergeBy, report.warn), afterMerge);
    return writeConverted(bytes, conversion, options, afterMerge.warn);
  });
  saySummary(report, 'converted');
  if (!mergeBy) return;
  say(`Merged them into ${plural(afterMerge.read, 'record')}.`);
  if (afterMerge.counts.mapped < afterMerge.read) saySummary(afterMerge, 'converted');
  else sayWarnings(afterMerge);
}
