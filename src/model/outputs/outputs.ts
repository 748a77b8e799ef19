import type { Term } from '../../rdf/terms.ts';
import { escapeXml, type Serialiser } from '../../support/serialiser.ts';
import type { Model, ModelField, Shape } from '../model.ts';
import { languageAttribute, type Published, RecordView } from '../record-view.ts';
import { dublinCoreList } from './dublin-core.ts';
import { type Delivery, europeana } from './europeana.ts';

export interface OutputSettings {
  baseUrl: string;
  delivery: Partial<Delivery>;
}

/** The output formats that are made from a record's triples and its model, by their names for `--to`. */
export const OUTPUTS = {
  oai_dc: (model, { baseUrl }) => dublinCoreList(model, baseUrl),
  edm: (_, { delivery }) => europeana(delivery),
  xml: modelXml,
} satisfies Record<string, (model: Model, settings: OutputSettings) => Serialiser<Published>>;

export type OutputName = keyof typeof OUTPUTS;

export function isOutputName(name: string): name is OutputName {
  return Object.hasOwn(OUTPUTS, name);
}

/** Records as plain XML, with an element for each value of a field. `pressmark model` writes its schema. */
function modelXml(model: Model): Serialiser<Published> {
  return {
    head: '<?xml version="1.0" encoding="UTF-8"?>\n<records>\n',
    separator: '',
    tail: '</records>\n',
    write: ({ iri, triples }) => entity('record', iri, model.shapes[0], new RecordView(triples), []),
  };
}

function entity(name: string, iri: string, shape: Shape, view: RecordView, around: string[]): string {
  const indent = '  '.repeat(around.length);
  // Entities may refer to each other, so one that is already being written is not expanded again.
  const fields = around.includes(iri) ? [] : view.fields(iri, shape);
  const children = fields.flatMap(([field, terms]) =>
    terms.map((term) =>
      field.shape && typeof term === 'string'
        ? entity(field.name, term, field.shape, view, [...around, iri])
        : `${indent}  ${element(field, term, view)}\n`,
    ),
  );
  return `${indent}<${name} uri="${escapeXml(iri)}">\n${children.join('')}${indent}</${name}>\n`;
}

function element({ name }: ModelField, term: Term, view: RecordView): string {
  if (typeof term !== 'string') return `<${name}${languageAttribute(term)}>${escapeXml(term.text)}</${name}>`;
  const [label] = view.labelsOf(term);
  return `<${name} uri="${escapeXml(term)}"${label ? `>${escapeXml(label)}</${name}>` : '/>'}`;
}
