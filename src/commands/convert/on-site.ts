// What a conversion takes from a site's catalogue. Other conversions start sooner by not loading this.
import { Catalogue } from '../../catalogue/catalogue.ts';
import { digestOf } from '../../catalogue/content.ts';
import { type FindInInput, SiteRegister } from '../../catalogue/register/site-register.ts';
import { identityOf } from '../../catalogue/register/takeover.ts';
import { withheldHistoryOf } from '../../catalogue/source-state.ts';
import { outlineOf } from '../../formats/xml/outline.ts';
import type { Mapping } from '../../mapping/mapping.ts';
import type { WithheldHistory } from '../../mapping/settings.ts';
import type { Published } from '../../model/record-view.ts';
import type { Step, StepDefinition, StepResult } from '../../pipeline/step.ts';
import type { DataRecord } from '../../support/record.ts';
import { type Conversion, createConversion, describeWithParts, withLinks } from './conversion.ts';

export function historyOnSite({ data, source }: { data: string; source: string }): WithheldHistory {
  const catalogue = new Catalogue(data);
  try {
    return withheldHistoryOf(catalogue, source);
  } finally {
    catalogue.close();
  }
}

const siteStep: StepDefinition<Conversion> = {
  module: 'commands/convert/on-site',
  siteData: ({ register }) => register?.data,
  create(mapping, conversion, warn) {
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
export default siteStep;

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
