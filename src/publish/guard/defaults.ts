// Finds the records in which a publish leaves a required field with only its model's default.
import { modelNamed } from '../../catalogue/models.ts';
import type { Setup } from '../../catalogue/setup.ts';
import type { Model, ModelField } from '../../model/model.ts';
import { termOf } from '../../model/values.ts';
import { type Term, termKey } from '../../rdf/terms.ts';
import type { Pair, Version } from './comparison.ts';

/** The counts for one required field of one source. */
export interface Defaulted {
  source: string;
  field: ModelField;
  value: Term;
  /** Records that had a value of their own, and now have the default. */
  replaced: number;
  /** New records, and those among them that have the default. */
  added: number;
  addedWithDefault: number;
  isEstimate: boolean;
}

export class DefaultTally {
  readonly #before: Setup;
  readonly #after: Setup;
  readonly #bySource = new Map<string, Defaulted[]>();

  constructor(before: Setup, after: Setup) {
    this.#before = before;
    this.#after = after;
  }

  add({ before, after, standsFor }: Pair): void {
    if (!after) return;
    const source = after.entry.source as string;
    const model = modelNamed(this.#after, source);
    const counts = this.#bySource.get(source) ?? zeroCounts(source, model);
    this.#bySource.set(source, counts);
    for (const count of counts) {
      const { iri } = count.field;
      count.isEstimate ||= standsFor > 1;
      if (!before) count.added += standsFor;
      if (kindOfValue(after, model, iri) !== 'default') continue;
      if (!before) count.addedWithDefault += standsFor;
      else if (kindOfValue(before, modelNamed(this.#before, before.entry.source), iri) === 'own')
        count.replaced += standsFor;
    }
  }

  result(): Defaulted[] {
    return [...this.#bySource.values()].flat();
  }
}

function zeroCounts(source: string, model: Model): Defaulted[] {
  return model.shapes[0].fields.flatMap((field) => {
    const value = field.mandatory && !field.internal && defaultOf(field);
    return value ? { source, field, value, replaced: 0, added: 0, addedWithDefault: 0, isEstimate: false } : [];
  });
}

/** Tells whether a record's values for a property are its own or the default. The model's fixed values do not count. */
function kindOfValue({ entry, triples }: Version, model: Model, property: string): 'own' | 'default' | 'nothing' {
  const fields = model.shapes[0].fields.filter(({ iri }) => iri === property);
  const keysOf = (terms: (Term | undefined)[]): string[] => terms.flatMap((term) => (term ? termKey(term) : []));
  const [fixed, defaults] = [keysOf(fields.map((field) => field.fixed)), keysOf(fields.map(defaultOf))];
  const values = triples
    .filter(([subject, predicate]) => predicate === property && subject === entry.iri)
    .map(([, , object]) => termKey(object))
    .filter((key) => !fixed.includes(key));
  if (values.length === 0) return 'nothing';
  return values.every((key) => defaults.includes(key)) ? 'default' : 'own';
}

function defaultOf(field: ModelField): Term | undefined {
  return field.default === undefined ? undefined : termOf(field, field.default, () => {});
}
