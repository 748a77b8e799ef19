import { digestOf } from '../../catalogue/content.ts';
import { SiteRegister } from '../../catalogue/register/site-register.ts';
import { identityOf } from '../../catalogue/register/takeover.ts';
import { outlineOf } from '../../formats/xml/outline.ts';
import type { Mapping } from '../../mapping/mapping.ts';
import type { StepDefinition } from '../../pipeline/step.ts';
import {
  type Conversion,
  createConversion,
  describeWithParts,
  type SiteAccess,
  withLinks,
} from './steps/conversion.ts';

const conversionStep: StepDefinition<Conversion> = {
  module: 'commands/convert/conversion-step',
  siteData: ({ register }) => register?.data,
  create(mapping, conversion, warn) {
    const { register } = conversion;
    const site = register && siteAccess(mapping, new SiteRegister(register.data, register.shoulder));
    return createConversion(mapping, conversion, warn, site);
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
    close: () => register.close(),
  };
}
