import type { Mapping } from '../../../mapping/mapping.ts';
import type { Model } from '../../../model/model.ts';
import { publishedFields } from '../../../model/outputs/fields.ts';
import type { Published } from '../../../model/record-view.ts';
import { liveOnly, type Step } from '../../../pipeline/step.ts';
import type { DataRecord } from '../../../support/record.ts';
import { rowWriter } from '../fields/rows.ts';
import { templateWriter } from '../fields/template.ts';
import type { Conversion, Make } from './conversion.ts';

/** The two ways from a source record to fields: as a script leaves them or, given a model, as they are published. */
export interface Ways {
  fixed: Make<DataRecord>;
  published?: Make<DataRecord[]>;
}

/** Writes the rows of a table, or text from a template. */
export function fieldsStep(mapping: Mapping, { scripts, fields, template }: Conversion, ways: Ways): Step {
  const order = mapping.model?.shapes[0].fields.map(({ name }) => name);
  const serialiser = template ? templateWriter(template) : rowWriter(fields, order);
  const make = ways.published ?? ways.fixed;
  const run: Step['run'] = (record, context) => {
    const made = make(record, context);
    if (made === null) return { outcome: 'rejected' };
    // All are written first, so that a record that fails leaves none of its parts.
    for (const text of [made].flat().map(serialiser.write)) if (text) context.texts.push(text);
    return { outcome: 'mapped' };
  };
  return { ...serialiser, names: false, run: ways.published || scripts === 'site' ? liveOnly(mapping, run) : run };
}

/** The model's fields of a record, and then those of each of its parts. */
export function asFields(model: Model, publish: Make<Published | Published[]>): Make<DataRecord[]> {
  return (record, context) => {
    const made = publish(record, context);
    if (made === null) return null;
    const all = [made].flat();
    const whole = all[0]?.iri ?? '';
    return all.map((one) => ({
      _id: context.id !== undefined && one.iri.startsWith(whole) ? context.id + one.iri.slice(whole.length) : one.iri,
      uri: one.iri,
      ...publishedFields(model, one),
    }));
  };
}
