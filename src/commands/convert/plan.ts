import { hasCatalogue, refuseLostCatalogue } from '../../catalogue/open.ts';
import { FIELD_FORMATS, type Reading, WRITERS } from '../../formats/formats.ts';
import type { MappingSettings } from '../../mapping/settings.ts';
import type { Site, Source } from '../../site/site.ts';
import { UserError } from '../../support/errors.ts';
import { defaultMapping, type MappingOptions, readingOf, withOptions } from '../mapping-options.ts';
import type { Conversion } from './steps/conversion.ts';

export interface SourceOptions extends MappingOptions {
  site?: string;
  source?: string;
}

interface Plan {
  mapping: MappingSettings;
  conversion: Conversion;
  reading: Reading;
}

/** Loads the site and source that --site and --source name. The YAML and zod libraries are imported only then. */
export async function chosenSource(options: SourceOptions): Promise<{ site?: Site; source?: Source }> {
  if (options.site === undefined) {
    if (options.source !== undefined) throw new UserError('--source needs --site.');
    return {};
  }
  const { findSource, loadSite } = await import('../../site/site.ts');
  const site = loadSite(options.site);
  refuseLostCatalogue(site.data);
  return { site, source: findSource(site, options.source) };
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
