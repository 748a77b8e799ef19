import type { Serialiser } from '../../support/serialiser.ts';
import type { Model } from '../model.ts';
import type { Published } from '../record-view.ts';
import { dublinCoreList } from './dublin-core.ts';
import { type Delivery, europeana } from './europeana.ts';
import { modelXml } from './xml.ts';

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
