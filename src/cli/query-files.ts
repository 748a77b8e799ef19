import type { LocalGraph } from '../analysis/local-graph.ts';
import { RDF_SYNTAXES, type RdfSyntax, syntaxNamed } from '../analysis/rdf-files.ts';
import { READERS } from '../formats/formats.ts';
import { UserError } from '../problems.ts';
import { convert } from '../publish/convert.ts';
import type { Job } from '../publish/processor.ts';
import { findSource, type Site } from '../site/site.ts';
import { readFiles } from '../sources/files.ts';
import { chosen, defaultMapping, type MappingOptions, readingOf, withOptions } from './mapping-options.ts';
import { saySummary } from './summary.ts';
import { newReport, withProgress } from './terminal.ts';

export interface FileOptions extends MappingOptions {
  source?: string;
}

/** Adds RDF as it is, and any other file as `convert` would map it. */
export async function addFiles(
  graph: LocalGraph,
  files: string[],
  site: Site | undefined,
  options: FileOptions,
): Promise<void> {
  if (!site && options.source !== undefined) throw new UserError('--source needs --site.');
  const from = options.from && chosen('--from', options.from, { ...READERS, ...RDF_SYNTAXES });
  const given = (RDF_SYNTAXES as Record<string, RdfSyntax | undefined>)[from ?? ''];
  const exports: string[] = [];
  for (const file of files) {
    const syntax = given ?? syntaxNamed(file);
    if (syntax) await graph.addFile(file, syntax);
    else exports.push(file);
  }
  if (exports.length === 0) {
    if (options.fix)
      throw new UserError('RDF is queried as it is, without --fix. Run "pressmark convert" on it first.');
    return;
  }

  const source = site && findSource(site, options.source);
  const mapping = withOptions(source?.mapping ?? defaultMapping(), options);
  const scripts = site ? 'site' : options.fix ? 'given' : 'bundled';
  const job: Job = {
    mapping,
    task: { to: 'ntriples', scripts, baseUrl: site?.baseUrl ?? mapping.minter.base, delivery: {} },
  };
  const report = newReport();
  await withProgress(exports, report, async (onRead) => {
    const input = readFiles(exports, readingOf(options, source?.reading), onRead);
    await graph.addConverted(convert(job, input, report));
  });
  saySummary(report, 'converted');
}
