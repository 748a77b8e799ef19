import { Catalogue } from '../../catalogue/catalogue.ts';
import { digestOf } from '../../catalogue/content.ts';
import { hasCatalogue } from '../../catalogue/open.ts';
import { type FindInInput, SiteRegister } from '../../catalogue/register/site-register.ts';
import { identityOf } from '../../catalogue/register/takeover.ts';
import { withheldHistoryOf } from '../../catalogue/source-state.ts';
import { FIELD_FORMATS, type Reading, WRITERS } from '../../formats/formats.ts';
import type { Batch } from '../../formats/read.ts';
import { outlineOf } from '../../formats/xml/outline.ts';
import type { Mapping } from '../../mapping/mapping.ts';
import { type MappingSettings, NO_HISTORY, type WithheldHistory } from '../../mapping/settings.ts';
import type { Published } from '../../model/record-view.ts';
import { BatchProcessor, type InputBatch, type ProcessedBatch, placeOf } from '../../pipeline/batch-processor.ts';
import { processAndCount, withheldDoubt } from '../../pipeline/parallel.ts';
import type { Report } from '../../pipeline/report.ts';
import { SeenIds } from '../../pipeline/seen-ids.ts';
import type { Step, StepDefinition, StepResult } from '../../pipeline/step.ts';
import type { DataRecord } from '../../support/record.ts';
import { heldWhile } from '../../support/spool.ts';
import { chosenSource, defaultMapping, readingOf, type SourceOptions, withOptions } from '../mapping-options.ts';
import { type Conversion, createConversion, describeWithParts, withLinks } from './conversion.ts';
import { linkingWithinInput } from './input-links.ts';

interface Plan {
  mapping: MappingSettings;
  conversion: Conversion;
  reading: Reading;
}

/** Decides how files are read and converted. Options override the site's settings, which override the defaults. */
export async function planOf(to: Conversion['to'], options: SourceOptions): Promise<Plan> {
  const { site, source } = await chosenSource(options);
  const isUnmapped = to in WRITERS || (to in FIELD_FORMATS && to !== 'solr');
  const base = source?.mapping ?? { ...defaultMapping(), ...(isUnmapped && { scripts: [] }) };
  const { data_provider: dataProvider, provider, rights } = options.var ?? {};
  const conversion: Conversion = {
    to,
    scripts: site ? 'site' : options.fix ? 'given' : 'bundled',
    register:
      site && source && hasCatalogue(site.data)
        ? { data: site.data, shoulder: base.minter.shoulder, source: source.name }
        : undefined,
    hasGivenScripts: options.fix !== undefined,
    baseUrl: site?.baseUrl ?? base.minter.base,
    delivery: {
      dataProvider: dataProvider ?? site?.europeana?.dataProvider ?? site?.name,
      provider: provider ?? site?.europeana?.provider,
      rights: rights ?? site?.europeana?.rights,
    },
  };
  const mapping = withOptions(base, options);
  mapping.withheldHistory = conversion.register ? historyOnSite(conversion.register) : NO_HISTORY;
  return { mapping, conversion, reading: readingOf(options, source?.reading) };
}

function historyOnSite({ data, source }: { data: string; source: string }): WithheldHistory {
  const catalogue = new Catalogue(data);
  try {
    return withheldHistoryOf(catalogue, source);
  } finally {
    catalogue.close();
  }
}

/** Gives the bytes of the converted records. Scripts are checked before any is read or written. */
export async function* convert(
  mapping: MappingSettings,
  conversion: Conversion,
  input: AsyncIterable<Batch>,
  report: Report,
): AsyncGenerator<Uint8Array> {
  const processor = await BatchProcessor.open(conversionStep, mapping, conversion);
  const { head, separator, tail, empty = head + tail, names } = processor.step;
  const seen = new SeenIds();
  let started = false;

  async function* counted(batches: AsyncIterable<Batch>): AsyncGenerator<[InputBatch, ProcessedBatch]> {
    for await (const [batch, processed] of processAndCount(processor, batches, report)) {
      processed.results.forEach((result, index) => {
        if (names && result.outcome === 'mapped' && result.id !== undefined && seen.repeats(result.id)) {
          report.warn(
            'An identifier is repeated; both records were written under it',
            placeOf(batch, index, result.id),
          );
        }
      });
      yield [batch, processed];
    }
  }
  async function* outputs(): AsyncGenerator<Uint8Array> {
    if (conversion.scripts === 'site') return yield* linkingWithinInput(processor, conversion, input, counted);
    for await (const [, { output }] of counted(input)) yield output;
  }

  // What has gone to standard output cannot be taken back, so nothing is written while it may have a private field.
  for await (const output of heldWhile(outputs(), () => withheldDoubt(processor) !== undefined)) {
    if (output.length === 0) continue;
    if (!started || separator) yield Buffer.from(started ? separator : head);
    started = true;
    yield output;
  }
  yield Buffer.from(started ? tail : empty);
}

const conversionStep: StepDefinition<Conversion> = {
  module: 'commands/convert/convert',
  siteData: ({ register }) => register?.data,
  create(mapping, conversion, warn) {
    if (conversion.scripts !== 'site') return createConversion(mapping, conversion, warn);
    const register = conversion.register && new SiteRegister(conversion.register);
    let noted: Pick<StepResult, 'iri' | 'sought'> = {};
    const step = createConversion(mapping, conversion, warn, {
      isTakenDown: (localId) => register?.isTakenDown(localId) ?? false,
      publish(record, { id, linked }) {
        const published = publishOnSite(mapping, register, record, id, (target, onSite) => {
          noted.sought ??= [];
          noted.sought.push([target, onSite]);
          return linked?.has(target) ? (linked.get(target) ?? undefined) : onSite;
        });
        noted.iri = published?.[0]?.iri;
        return published;
      },
    });
    const run: Step['run'] = (record, context) => {
      noted = {};
      return Object.assign(step.run(record, context), noted);
    };
    return { ...step, run, close: () => register?.close() };
  },
};
export default conversionStep;

/** Describes a record and its parts as a publish would. A site that has published nothing has no register. */
function publishOnSite(
  mapping: Mapping,
  register: SiteRegister | undefined,
  record: DataRecord,
  id: string | undefined,
  inInput: FindInInput,
): Published[] | null {
  // The register recognises a record by what it was before the scripts changed it.
  const digest = register ? digestOf(JSON.stringify(record)) : '';
  const view = mapping.publicView(record);
  if (!view) return null;
  const source = register && { digest, outline: outlineOf(view) ?? [], identity: identityOf(view) };
  const descriptions = describeWithParts(mapping, view, id);
  if (!descriptions || !source) return descriptions && withLinks(descriptions, inInput);
  const [whole, ...parts] = descriptions;
  const localId = mapping.requireId(id);
  return withLinks(register.named(source, { ...whole, localId }, parts), register.linksFrom(localId, digest, inInput));
}
