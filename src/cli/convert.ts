import { FIELD_FORMATS, type Reading, WRITERS } from '../formats/formats.ts';
import { OUTPUTS } from '../model/outputs/outputs.ts';
import { plural } from '../plural.ts';
import { UserError } from '../problems.ts';
import type { Conversion } from '../publish/conversion-step.ts';
import { convert } from '../publish/convert.ts';
import type { Job } from '../publish/processor.ts';
import { SYNTAXES } from '../rdf/syntaxes.ts';
import { readFiles, STANDARD_INPUT } from '../sources/files.ts';
import { formatSettings, type OutputOptions, writeConverted } from './convert-output.ts';
import { chosen, defaultMapping, type MappingOptions, readingOf, withOptions } from './mapping-options.ts';
import { saySummary, sayWarnings } from './summary.ts';
import { newReport, say, withProgress } from './terminal.ts';

interface Options extends MappingOptions, OutputOptions {
  to: string;
  site?: string;
  source?: string;
  mergeBy?: string;
  fixMerged?: string[];
}

type Plan = { job: Omit<Job, 'task'> & { task: Conversion }; reading?: Reading };

export async function convertCommand(files: string[], options: Options): Promise<void> {
  const to = chosen('--to', options.to, { ...SYNTAXES, ...OUTPUTS, ...WRITERS, ...FIELD_FORMATS });
  const settings = formatSettings(to, options);
  const { mergeBy, fixMerged } = options;
  if (mergeBy === undefined && fixMerged) throw new UserError('--fix-merged needs --merge-by.');
  if (mergeBy?.trim() === '') throw new UserError('--merge-by needs a path, such as _id or 020a.');
  if (mergeBy && options.site) throw new UserError('A site does not merge records. Leave out --site or --merge-by.');
  if (files.length === 0 && process.stdin.isTTY) throw new UserError('Name a file to convert, or pipe one in.');

  // After a script of the user's, ours does not run unasked, whether or not there is a merge between them.
  const last = mergeBy ? { ...options, id: undefined, fix: fixMerged ?? (options.fix && []) } : options;
  const { job, reading: own } = await planOf(to, last);
  Object.assign(job.task, settings);
  const reading = readingOf(options, own);
  const report = newReport();
  const afterMerge = newReport();
  await withProgress(files, report, async (onRead) => {
    const input = readFiles(files.length > 0 ? files : [STANDARD_INPUT], reading, onRead);
    if (!mergeBy) return writeConverted(convert(job, input, report), job.task, options, report.warn);
    const { merged } = await import('../publish/merge/merge.ts');
    const { job: first } = await planOf('jsonl', options);
    const keyed = convert({ ...first, task: { ...first.task, to, mergeBy } }, input, report);
    const bytes = convert(job, merged(keyed, mergeBy, report.warn), afterMerge);
    return writeConverted(bytes, job.task, options, afterMerge.warn);
  });
  saySummary(report, 'converted');
  if (!mergeBy) return;
  say(`Merged them into ${plural(afterMerge.read, 'record')}.`);
  if (afterMerge.counts.mapped < afterMerge.read) saySummary(afterMerge, 'converted');
  else sayWarnings(afterMerge);
}

/** The job, and how a site's source says that its files are read. */
async function planOf(to: Conversion['to'], options: Options): Promise<Plan> {
  const { data_provider: dataProvider, provider, rights } = options.var ?? {};
  if (options.site === undefined) {
    if (options.source !== undefined) throw new UserError('--source needs --site.');
    const base = defaultMapping();
    const isUnmapped = to in WRITERS || (to in FIELD_FORMATS && to !== 'solr');
    const mapping = withOptions(isUnmapped ? { ...base, scripts: [] } : base, options);
    const scripts = options.fix ? 'given' : 'bundled';
    const delivery = { dataProvider, provider, rights };
    return { job: { mapping, task: { to, scripts, baseUrl: base.minter.base, delivery } } };
  }
  const { findSource, loadSite } = await import('../site/site.ts');
  const site = loadSite(options.site);
  const delivery = {
    dataProvider: dataProvider ?? site.europeana?.dataProvider ?? site.name,
    provider: provider ?? site.europeana?.provider,
    rights: rights ?? site.europeana?.rights,
  };
  const source = findSource(site, options.source);
  const mapping = withOptions(source.mapping, options);
  return { job: { mapping, task: { to, scripts: 'site', baseUrl: site.baseUrl, delivery } }, reading: source.reading };
}
