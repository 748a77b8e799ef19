import { convert } from '../commands/convert/convert.ts';
import { planOf, type SourceOptions } from '../commands/convert/plan.ts';
import { chosen } from '../commands/mapping-options.ts';
import type { LocalGraph } from '../commands/query/local-graph.ts';
import { RDF_SYNTAXES, type RdfSyntax, syntaxNamed } from '../commands/query/rdf-files.ts';
import { READERS } from '../formats/formats.ts';
import { readFiles } from '../sources/files.ts';
import { UserError } from '../support/errors.ts';
import { saySummary } from './summary.ts';
import { newReport, withProgress } from './terminal.ts';

/** Adds RDF as it is, and any other file as `convert` would map it. */
export async function addFiles(graph: LocalGraph, files: string[], options: SourceOptions): Promise<void> {
  const from = options.from && chosen('--from', options.from, { ...READERS, ...RDF_SYNTAXES });
  const given = (RDF_SYNTAXES as Record<string, RdfSyntax | undefined>)[from ?? ''];
  const exports: string[] = [];
  for (const file of files) {
    const syntax = given ?? syntaxNamed(file);
    if (syntax) await graph.addFile(file, syntax);
    else exports.push(file);
  }
  if (exports.length === 0) {
    const needless = (['fix', 'source'] as const).find((name) => options[name] !== undefined);
    if (needless)
      throw new UserError(`RDF is queried as it is, without --${needless}. Run "pressmark convert" on it first.`);
    return;
  }

  const { mapping, conversion, reading } = await planOf('ntriples', options);
  const report = newReport();
  await withProgress(exports, report, async (onRead) => {
    await graph.addConverted(convert(mapping, conversion, readFiles(exports, reading, onRead), report));
  });
  saySummary(report, 'converted');
}
