// The models as they were published, which channels read in place of the site's files.

import type { Model, ModelField } from '../model/model.ts';
import { parseModel } from '../model/table.ts';
import { getOrAdd } from '../support/cache.ts';
import type { Setup, SourceSetup } from './setup.ts';

const MAX_MODELS = 100;
// Models are cached by their text, since each generation reads the setup anew and seldom has another model.
const models = new Map<string, Model>();
const modelOfSource = new WeakMap<SourceSetup, Model>();

export function modelOf(source: SourceSetup): Model {
  return getOrAdd(modelOfSource, source, () => {
    if (models.size > MAX_MODELS) models.clear();
    return getOrAdd(models, JSON.stringify(source.tables), () => parseModel(source.tables, () => {}));
  });
}

export function modelNamed({ sources }: Setup, source: string | null): Model {
  return modelOf(sources.find(({ name }) => name === source) as SourceSetup);
}

/** Lists each model once, though several sources may use it. */
export function modelsOf({ sources }: Setup): Model[] {
  return [...new Set(sources.map(modelOf))];
}

/** Lists the wanted fields of all models. Where several have one name, only the first is listed. */
export function fieldsOf(setup: Setup, wanted: (field: ModelField) => boolean = () => true): ModelField[] {
  const taken = new Set<string>();
  return modelsOf(setup)
    .flatMap(({ fields }) => fields)
    .filter((field) => wanted(field) && !taken.has(field.name) && taken.add(field.name));
}
