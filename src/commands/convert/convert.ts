import { digestOf } from '../../catalogue/content.ts';
import { hasCatalogue } from '../../catalogue/open.ts';
import { SiteRegister } from '../../catalogue/register/site-register.ts';
import { identityOf } from '../../catalogue/register/takeover.ts';
import { FIELD_FORMATS, type Reading, WRITERS } from '../../formats/formats.ts';
import type { Batch } from '../../formats/read.ts';
import { outlineOf } from '../../formats/xml/outline.ts';
import type { Mapping } from '../../mapping/mapping.ts';
import type { MappingSettings } from '../../mapping/settings.ts';
import { BatchProcessor, placeOf } from '../../pipeline/batch-processor.ts';
import { processAndCount } from '../../pipeline/parallel.ts';
import type { Report } from '../../pipeline/report.ts';
import { SeenIds } from '../../pipeline/seen-ids.ts';
import type { StepDefinition } from '../../pipeline/step.ts';
import { chosenSource, defaultMapping, readingOf, type SourceOptions, withOptions } from '../mapping-options.ts';
import { type Conversion, createConversion, describeWithParts, type SiteAccess, withLinks } from './conversion.ts';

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
    register: site && hasCatalogue(site.data) ? { data: site.data, shoulder: base.minter.shoulder } : undefined,
    hasGivenScripts: options.fix !== undefined,
    baseUrl: site?.baseUrl ?? base.minter.base,
    delivery: {
      dataProvider: dataProvider ?? site?.europeana?.dataProvider ?? site?.name,
      provider: provider ?? site?.europeana?.provider,
      rights: rights ?? site?.europeana?.rights,
    },
  };
  return { mapping: withOptions(base, options), conversion, reading: readingOf(options, source?.reading) };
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

  for await (const [batch, { results, output }] of processAndCount(processor, input, report)) {
    results.forEach((result, index) => {
      if (names && result.outcome === 'mapped' && result.id !== undefined && seen.repeats(result.id)) {
        report.warn('An identifier is repeated; both records were written under it', placeOf(batch, index, result.id));
      }
    });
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
    if (!conversion.register) return createConversion(mapping, conversion, warn);
    const register = new SiteRegister(conversion.register.data, conversion.register.shoulder);
    const step = createConversion(mapping, conversion, warn, siteAccess(mapping, register));
    return { ...step, close: () => register.close() };
  },
};
export default conversionStep;

function siteAccess(mapping: Mapping, register: SiteRegister): SiteAccess {
  return {
    isTakenDown: (localId) => register.isTakenDown(localId),
    publish(record, { id }) {
      // The register recognises a record by what it was before the scripts changed it.
      const digest = digestOf(JSON.stringify(record));
      const view = mapping.publicView(record);
      if (!view) return null;
      const source = { digest, outline: outlineOf(view) ?? [], identity: identityOf(view) };
      const [whole, ...parts] = describeWithParts(mapping, view, id) ?? [];
      if (!whole) return null;
      const localId = mapping.requireId(id);
      return withLinks(register.named(source, { ...whole, localId }, parts), register.linksFrom(localId, digest));
    },
  };
}
