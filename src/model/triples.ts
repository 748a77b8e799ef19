import { partId } from '../ark/parts.ts';
import { expandName, RDFS_LABEL, type Reference, statementKey, type Term, type Triple } from '../rdf/terms.ts';
import { getOrAdd } from '../support/cache.ts';
import { UserError, type Warn } from '../support/errors.ts';
import { type DataRecord, isObject, type Value } from '../support/record.ts';
import { isAlwaysThere, type Model, type ModelField, type Shape } from './model.ts';
import { linkOf, literalOf, termOf, textOf, textOfTerm } from './values.ts';

const SAME_AS = 'http://www.w3.org/2002/07/owl#sameAs';
const TITLES = ['dc:title', 'dct:title'].map(expandName);
const MAX_DEPTH = 20;
/** Up to this many triples about a subject, searching them for a repeat is faster than making a set. */
const FEW = 100;

export interface Described {
  /** The triples about the record itself come first. */
  triples: Triple[];
  references: Reference[];
}

/** Turns a record into triples. `whole` is the identifier of the source record, whose parts a value may name. */
export type Describe = (record: DataRecord, subject: string, whole?: string) => Described;

/** Prepares a model to turn a mapped record into the triples about `subject`. It throws if a mandatory field is empty. */
export function describer(model: Model, warn: Warn): Describe {
  const plans = new Map(model.shapes.map((shape) => [shape, planOf(shape)]));
  return (record, subject, whole = '') => {
    const description = new Description(plans, warn, whole);
    const missing = description.entity(model.shapes[0], record, subject, 0);
    if (missing) throw new UserError(`it has no value for the mandatory field "${missing.name}"`);
    return description.result();
  };
}

/** An index of a shape's rows by field name, because a model has hundreds of rows and a record fills few. */
interface Plan {
  positions: Map<string, number>;
  /** The rows that are mandatory, fixed or have a default, and so apply even when the record lacks their field. */
  always: number[];
}

function planOf({ fields }: Shape): Plan {
  const plan: Plan = { positions: new Map(), always: [] };
  fields.forEach((field, position) => {
    if (field.fixed === undefined) plan.positions.set(field.name, position);
    if (isAlwaysThere(field)) plan.always.push(position);
  });
  return plan;
}

class Description {
  readonly #plans: Map<Shape, Plan>;
  readonly #warn: Warn;
  readonly #whole: string;
  readonly #statements = new Map<string, Statements>();
  readonly #references: Reference[] = [];

  constructor(plans: Map<Shape, Plan>, warn: Warn, whole: string) {
    this.#whole = whole;
    this.#plans = plans;
    this.#warn = warn;
  }

  result(): Described {
    const triples: Triple[] = [];
    for (const statements of this.#statements.values()) for (const triple of statements.triples) triples.push(triple);
    return { triples, references: this.#references };
  }

  /** Adds the triples of an entity. If it lacks a mandatory field, adds none and returns that field. */
  entity(shape: Shape, data: DataRecord, subject: string, depth: number): ModelField | undefined {
    if (depth > MAX_DEPTH) throw new UserError(`its entities are nested deeper than the limit of ${MAX_DEPTH}`);
    const fields = this.#fieldsFor(shape, data, depth);
    // This is checked before any triple is added, so that an entity is described whole or not at all.
    for (const field of fields) {
      if (field.mandatory && !(field.default ?? field.fixed) && firstUsable(data, field).length === 0) return field;
    }

    const own = this.#about(subject);
    for (const field of fields) {
      // Nothing of an internal field is kept, its labels and entities included.
      if (field.internal) continue;
      if (field.fixed) own.add(field.iri, field.fixed);
      if (field.fixed || this.#add(own, field, valuesOf(data, field), depth) > 0) continue;
      // A record without a label takes its first title as one, in preference to the default label.
      const title = field.iri === RDFS_LABEL && fields.find(({ iri, internal }) => TITLES.includes(iri) && !internal);
      if (title && this.#add(own, field, firstUsable(data, title), depth) > 0) continue;
      if (field.default !== undefined) {
        this.#add(own, field, [field.default], depth);
        if (field.mandatory) this.#warn(`There is no "${field.name}", so the default was used`, field.default);
      } else if (field.mandatory) {
        throw new UserError(`it has no whole value for the mandatory field "${field.name}"`);
      }
    }
    return undefined;
  }

  #fieldsFor(shape: Shape, data: DataRecord, depth: number): ModelField[] {
    const { positions, always } = this.#plans.get(shape) as Plan;
    const found = always.slice();
    for (const name of Object.keys(data)) {
      // Scripts keep their own values under such names, which no field of a model has.
      if (name[0] === '_') continue;
      const position = positions.get(name);
      if (position === undefined) {
        if (name !== (depth === 0 ? 'record' : 'uri'))
          this.#warn('A field that the model does not have was left out', name);
      } else if (!isAlwaysThere(shape.fields[position] as ModelField)) insertInOrder(found, position);
    }
    const fields: ModelField[] = [];
    for (const position of found) fields.push(shape.fields[position] as ModelField);
    return fields;
  }

  /** Adds the triples for one field's values, and gives the number of values that were kept. */
  #add(own: Statements, field: ModelField, values: Value[], depth: number): number {
    let first: Term | undefined;
    let count = 0;
    for (const value of values) {
      const isFull = count > 0 && !field.repeatable;
      const term = field.shape
        ? this.#nested(own.subject, field, value, count, isFull ? undefined : depth + 1)
        : termOf(field, value, this.#warn);
      if (isFull) {
        if (term && first && !isSame(term, first)) {
          this.#warn(`Only the first value of "${field.name}" was kept`, textOfTerm(term));
        }
        continue;
      }
      const localId = depth === 0 && isObject(value) && field.valueKind !== 'text' && this.#recordNamed(value);
      if (localId) {
        // Text is used only if the named record is not published. An outside link is kept in either case.
        const otherwise = typeof term === 'object' ? term : undefined;
        if (typeof term !== 'string' || field.repeatable) {
          this.#references.push({ predicate: field.iri, localId, otherwise });
        }
        if (otherwise) count++;
        if (typeof term !== 'string') continue;
      }
      if (term === undefined) continue;
      first ??= term;
      count++;
      own.add(field.iri, term);
      if (typeof term === 'string' && isObject(value) && !field.shape) this.#describeLink(term, value);
    }
    return count;
  }

  #recordNamed({ record, part }: DataRecord): string {
    const name = textOf(part);
    if (!name) return textOf(record);
    const whole = textOf(record) || this.#whole;
    return name === '/' ? whole : partId(whole, name);
  }

  /** Describes a nested entity, and gives its IRI. Without a `depth`, it gives the IRI and adds no triples. */
  #nested(parent: string, field: ModelField, value: Value, before: number, depth?: number): string | undefined {
    if (!isObject(value)) {
      if (textOf(value)) this.#warn(`A value of "${field.name}" has no fields, and was left out`, textOf(value));
      return undefined;
    }
    const fragment = field.name + (field.repeatable || before > 0 ? before + 1 : '');
    const iri = linkOf(value.uri, this.#warn) ?? `${parent}${parent.includes('#') ? '-' : '#'}${fragment}`;
    const missing = depth === undefined ? undefined : this.entity(field.shape as Shape, value, iri, depth);
    if (missing) this.#warn(`A "${field.name}" without its "${missing.name}" was left out`, JSON.stringify(value));
    return missing ? undefined : iri;
  }

  #describeLink(iri: string, { label, sameAs }: DataRecord): void {
    const literal = literalOf(label);
    if (literal) this.#about(iri).add(RDFS_LABEL, literal);
    for (const other of listOf(sameAs)) {
      const link = linkOf(other, this.#warn);
      if (link && link !== iri) this.#about(iri).add(SAME_AS, link);
    }
  }

  #about(subject: string): Statements {
    return getOrAdd(this.#statements, subject, () => new Statements(subject));
  }
}

/** The triples about one subject, without repeats. */
class Statements {
  readonly subject: string;
  readonly triples: Triple[] = [];
  #keys: Set<string> | undefined;

  constructor(subject: string) {
    this.subject = subject;
  }

  add(predicate: string, object: Term): void {
    const { triples } = this;
    if (triples.length < FEW) {
      for (let i = 0; i < triples.length; i++) {
        const triple = triples[i] as Triple;
        if (triple[1] === predicate && isSame(triple[2], object)) return;
      }
    } else {
      this.#keys ??= new Set(triples.map((triple) => statementKey(triple[1], triple[2])));
      if (this.#keys.size === this.#keys.add(statementKey(predicate, object)).size) return;
    }
    triples.push([this.subject, predicate, object]);
  }
}

function insertInOrder(numbers: number[], number: number): void {
  let at = numbers.length;
  for (; at > 0 && (numbers[at - 1] as number) > number; at--) numbers[at] = numbers[at - 1] as number;
  numbers[at] = number;
}

function valuesOf(data: DataRecord, { name }: ModelField): Value[] {
  return listOf(Object.hasOwn(data, name) ? data[name] : undefined);
}

/** Gives a list of the field's first value that makes a term or an entity, or an empty list. */
function firstUsable(data: DataRecord, field: ModelField): Value[] {
  for (const value of valuesOf(data, field)) {
    if (field.shape ? isObject(value) : termOf(field, value, () => {}) !== undefined) return [value];
  }
  return [];
}

function listOf(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : value == null ? [] : [value];
}

function isSame(a: Term, b: Term): boolean {
  if (typeof a === 'string' || typeof b === 'string') return a === b;
  return a.text === b.text && a.language === b.language && a.datatype === b.datatype;
}
