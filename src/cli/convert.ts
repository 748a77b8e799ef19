import { type Reading, WRITERS } from '../formats/formats.ts';
import { OUTPUTS } from '../model/outputs/outputs.ts';
import { UserError } from '../problems.ts';
import type { Conversion } from '../publish/conversion-step.ts';
import { convert } from '../publish/convert.ts';
import type { Job } from '../publish/processor.ts';
import { SYNTAXES } from '../rdf/syntaxes.ts';
import { readFiles, STANDARD_INPUT } from '../sources/files.ts';
import { chosen, defaultMapping, type MappingOptions, readingOf, withOptions } from './mapping-options.ts';
import { writeOutput } from './output.ts';
import { saySummary } from './summary.ts';
import { newReport, withProgress } from './terminal.ts';

interface Options extends MappingOptions {
  to: string;
  site?: string;
  source?: string;
  output?: string;
}

export async function convertCommand(files: string[], options: Options): Promise<void> {
  const to = chosen('--to', options.to, { ...SYNTAXES, ...OUTPUTS, ...WRITERS });
  if (files.length === 0 && process.stdin.isTTY) throw new UserError('Name a file to convert, or pipe one in.');

  const { job, reading: own } = await planOf(to, options);
  const reading = readingOf(options, own);
  const report = newReport();
  await withProgress(files, report, (onRead) => {
    const input = readFiles(files.length > 0 ? files : [STANDARD_INPUT], reading, onRead);
    return writeOutput(convert(job, input, report), options.output);
  });
  saySummary(report, 'converted');
}

/** The job, and how a site's source says that its files are read. */
async function planOf(to: Conversion['to'], options: Options): Promise<{ job: Job; reading?: Reading }> {
  const { data_provider: dataProvider, provider, rights } = options.var ?? {};
  if (options.site === undefined) {
    if (options.source !== undefined) throw new UserError('--source needs --site.');
    const base = defaultMapping();
    const mapping = withOptions(to in WRITERS ? { ...base, scripts: [] } : base, options);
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
