import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { Catalogue } from '../catalogue/catalogue.ts';
import { hasCatalogue, refuseLostCatalogue } from '../catalogue/open.ts';
import { chosen, defaultMapping, type MappingOptions, readingOf, withOptions } from '../commands/mapping-options.ts';
import { isGraphFile, readGraph } from '../commands/validate/graph-file.ts';
import { htmlReport } from '../commands/validate/html-report.tsx';
import inspectionStep from '../commands/validate/inspection-step.ts';
import type { QualityReport } from '../commands/validate/quality.ts';
import { Shapes } from '../commands/validate/shapes.ts';
import { textReport } from '../commands/validate/text-report.ts';
import { type Records, Validation } from '../commands/validate/validate.ts';
import { READERS } from '../formats/formats.ts';
import type { MappingSettings } from '../mapping/settings.ts';
import { BatchProcessor, storedBatches } from '../pipeline/batch-processor.ts';
import type { Report } from '../pipeline/report.ts';
import { quadsOf } from '../rdf/rdfjs.ts';
import { isSyntaxName, SYNTAXES, type Syntax } from '../rdf/syntaxes.ts';
import { findSource, loadSite, type Site, type Source } from '../site/site.ts';
import { readFiles } from '../sources/files.ts';
import { UserError } from '../support/errors.ts';
import { packageFile } from '../support/package.ts';
import { writeText } from './output.ts';
import { sayWarnings } from './summary.ts';
import { newReport, withProgress } from './terminal.ts';

interface Options extends MappingOptions {
  to?: string;
  site?: string;
  source?: string;
  shapes?: string[];
  top?: number;
  output?: string;
}

/** With how many values of each kind of flaw they show, unless told. */
const REPORTS = {
  text: { top: 10, write: textReport },
  json: { top: 1000, write: (report: QualityReport) => `${JSON.stringify(report, null, 2)}\n` },
  html: { top: 25, write: htmlReport },
};

export async function validateCommand(files: string[], options: Options): Promise<void> {
  const named = /\.(json|html)(\.gz)?$/i.exec(options.output ?? '')?.[1];
  const { top, write } = REPORTS[chosen('--to', options.to ?? named ?? 'text', REPORTS)];
  const site = files.length === 0 || options.site !== undefined ? loadSite(options.site ?? '.') : undefined;
  if (site) refuseLostCatalogue(site.data);
  if (!site && options.source !== undefined) throw new UserError('--source needs --site.');

  const report = newReport();
  const validation = new Validation(report);
  if (site && files.length === 0) await withProgress([], report, () => checkSite(validation, site, options));
  else {
    const source = site && findSource(site, options.source);
    const mapping = withOptions(source?.mapping ?? defaultMapping(), options);
    const from = options.from ?? (files.some(isGraphFile) ? undefined : source?.reading.format);
    if (source && options.from === undefined && readsRdf(source)) {
      await checkExports(
        validation,
        files,
        mapping,
        { ...source.reading, ...options, from: source.reading.format },
        report,
      );
    } else await checkFiles(validation, files, mapping, { ...source?.reading, ...options, from }, report);
  }
  const result = validation.result(titleOf(files) || (site as Site).name, options.top ?? top);
  sayWarnings(report);
  // "It conforms" would be true of nothing at all, and mislead.
  if (result.records === 0 && result.skipped.length === 0 && result.conforms) {
    throw new UserError('There is nothing to check: no live record, and nothing that the shapes are aimed at.');
  }
  await writeText(write(result), options.output);
  if (!result.conforms || result.skipped.length > 0) process.exitCode = 2;
}

function titleOf(files: string[]): string {
  const names = files.map((file) => basename(file));
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more files` : names.join(', ');
}

/** Europeana's shapes are for the three-class form, so records are asked instead whether they can take that form. */
function checksOf({ shapes = [] }: Options): Pick<Records, 'shapes' | 'forEuropeana'> {
  const others = shapes.filter((name) => name !== 'europeana');
  return { shapes: shapesOf(others), forEuropeana: others.length < shapes.length };
}

/** Several files make one set of shapes, as they may refer to each other. */
function shapesOf(names: string[]): Shapes | undefined {
  const paths = names.map((name) => {
    const ours = packageFile(`shapes/${name}.ttl`);
    return /^\w+$/.test(name) && !existsSync(name) && existsSync(ours) ? ours : name;
  });
  return names.length > 0 ? new Shapes(quadsOf(readGraph(paths)), names.join(', ')) : undefined;
}

async function checkFiles(
  validation: Validation,
  files: string[],
  mapping: MappingSettings,
  options: Options,
  report: Report,
): Promise<void> {
  const from = options.from === undefined ? undefined : chosen('--from', options.from, { ...READERS, ...SYNTAXES });
  const checkGraph = async (paths: string[], syntax?: Syntax): Promise<void> => {
    const { model } = (await BatchProcessor.open(inspectionStep, mapping, undefined)).mapping;
    await validation.addGraph(readGraph(paths, syntax), model, shapesOf(options.shapes ?? []));
  };
  if (from !== undefined && isSyntaxName(from)) return checkGraph(files, SYNTAXES[from]);

  const graphs = from ? [] : files.filter(isGraphFile);
  const exports = files.filter((file) => !graphs.includes(file));
  if (graphs.length > 0) await checkGraph(graphs);
  if (exports.length > 0) await checkExports(validation, exports, mapping, options, report);
}

async function checkExports(
  validation: Validation,
  files: string[],
  mapping: MappingSettings,
  options: Options,
  report: Report,
): Promise<void> {
  await withProgress(files, report, (onRead) =>
    validation.addRecords({ ...checksOf(options), mapping, input: readFiles(files, readingOf(options), onRead) }),
  );
}

/** RDF is then what the source's scripts begin with, and not what they have made. */
function readsRdf({ reading: { format }, files, url }: Source): boolean {
  const names = [files ?? [], url ?? []].flat();
  return (format !== undefined && (isSyntaxName(format) || /^(trig|nquads)$/.test(format))) || names.some(isGraphFile);
}

async function checkSite(validation: Validation, site: Site, options: Options): Promise<void> {
  if (!hasCatalogue(site.data)) {
    throw new UserError('Nothing is published yet. Run "pressmark publish" first, or name the files to check.');
  }
  const catalogue = new Catalogue(site.data);
  try {
    catalogue.beginRead();
    const sources = options.source ? [findSource(site, options.source)] : site.sources;
    for (const { name, mapping } of sources) {
      await validation.addRecords({
        ...checksOf(options),
        mapping: withOptions(mapping, options),
        input: storedBatches(name, catalogue.sourceRecords(name)),
        catalogue,
        prefix: sources.length > 1 ? `${name}:` : '',
      });
    }
  } finally {
    catalogue.close();
  }
}
