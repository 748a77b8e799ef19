import type { Term } from '../../rdf/terms.ts';
import type { DataRecord, Value } from '../../support/record.ts';
import type { Model, ModelField, Shape } from '../model.ts';
import { type Published, RecordView } from '../record-view.ts';

/** What is published of a record, as plain fields. A link is given by its labels, or else by its address. */
export function publishedFields(model: Model, { iri, triples }: Published): DataRecord {
  const view = new RecordView(triples);
  const entity = (subject: string, shape: Shape, within: string[]): DataRecord => {
    const valuesOf = (term: Term, field: ModelField): Value[] => {
      if (typeof term !== 'string') return [term.text];
      if (field.shape && !within.includes(term)) return [entity(term, field.shape, [...within, term])];
      const labels = view.labelsOf(term);
      return labels.length > 0 ? labels : [term];
    };
    const fields = view.fields(subject, shape).map(([field, terms]) => {
      const values = [...new Set(terms.flatMap((term) => valuesOf(term, field)))];
      return [field.name, field.repeatable ? values : values[0]];
    });
    return Object.fromEntries(fields);
  };
  return entity(iri, model.shapes[0], [iri]);
}
