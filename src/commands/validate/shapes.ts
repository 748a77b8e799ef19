// Checks triples against SHACL shapes: the user's own, or those that follow from a model.
import type { DatasetCore, Quad } from '@rdfjs/types';
import { Parser } from 'n3';
import SHACLValidator from 'rdf-validate-shacl';
import { shaclOf } from '../../model/generate/generators.ts';
import type { Model, Shape } from '../../model/model.ts';
import { datasetOf, quadsOf, rdf } from '../../rdf/rdfjs.ts';
import { prefixedName, RDF_TYPE, statementKey, type Term, type Triple } from '../../rdf/terms.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { ReadOnlyDataset } from './read-only-dataset.ts';

const SH = 'http://www.w3.org/ns/shacl#';
const RDFS_CLASS = 'http://www.w3.org/2000/01/rdf-schema#Class';
const TARGETS = ['targetClass', 'targetNode', 'targetSubjectsOf', 'targetObjectsOf'];

export interface Breach {
  rule: string;
  value: string;
  focus: string;
  /** Shapes may mark a rule as only a warning, or for information. */
  isViolation: boolean;
}

export class Shapes {
  readonly #validator: SHACLValidator;
  readonly #name: string;
  readonly #shapes: DatasetCore;

  constructor(quads: Quad[], name: string, { mayRecurse = true }: { mayRecurse?: boolean } = {}) {
    this.#name = name;
    this.#shapes = datasetOf(quads);
    const has = (property: string): boolean => this.#find(SH + property).length > 0;
    // The validator would ignore these features, and then any data would seem to conform.
    if (has('sparql') || has('target')) throw new UserError(`${name}: SHACL-SPARQL is not supported. Use SHACL Core.`);
    if (this.#find('http://www.w3.org/2002/07/owl#imports').length > 0) {
      throw new UserError(`${name}: owl:imports is not followed. Remove it, and give each file with its own --shapes.`);
    }
    const isClass = this.#find(RDF_TYPE, RDFS_CLASS).length > 0;
    if (!TARGETS.some(has) && !isClass) throw new UserError(`${name}: no shape has a target, such as sh:targetClass.`);
    // The validator's guard against endless recursion takes a quarter of its time.
    const options: object = mayRecurse ? {} : { maxNodeChecks: 0 };
    this.#validator = new SHACLValidator(this.#shapes, options);
  }

  /** The resources of a graph that a shape is aimed at by their class or their properties. */
  targetsIn(triples: Triple[]): Set<string> {
    const named = (target: string): string[] => this.#find(SH + target).map(({ object }) => object.value);
    const implicit = this.#find(RDF_TYPE, RDFS_CLASS).map(({ subject }) => subject.value);
    const classes = new Set<Term>([...named('targetClass'), ...implicit]);
    const [ofSubjects, ofObjects] = [new Set(named('targetSubjectsOf')), new Set(named('targetObjectsOf'))];
    const targets = new Set(named('targetNode'));
    for (const [subject, predicate, object] of triples) {
      if (ofSubjects.has(predicate) || (predicate === RDF_TYPE && classes.has(object))) targets.add(subject);
      if (ofObjects.has(predicate) && typeof object === 'string') targets.add(object);
    }
    return targets;
  }

  /** Checks a graph, whose quads must not repeat. */
  check(quads: Quad[]): Breach[] {
    return this.#report(quads).results.map(
      ({ path, message, sourceConstraintComponent, value, focusNode, severity }) => {
        const property = path?.termType === 'NamedNode' ? `${prefixedName(path.value) ?? path.value}: ` : '';
        const component = sourceConstraintComponent.value.replace(SH, '').replace('ConstraintComponent', '');
        const unmet = `does not meet sh:${component.charAt(0).toLowerCase()}${component.slice(1)}`;
        return {
          rule: property + (message[0]?.value ?? unmet),
          value: value && !value.equals(focusNode) ? value.value : '',
          focus: focusNode.value,
          isViolation: severity.value === `${SH}Violation`,
        };
      },
    );
  }

  /** Does what the validator's `validate` does, except follow imports. That returns a promise, which a step cannot await. */
  #report(quads: Quad[]): Awaited<ReturnType<SHACLValidator['validate']>> {
    const validator = this.#validator;
    try {
      validator.$data = validator.factory.clownface({ dataset: new ReadOnlyDataset(quads) });
      validator.validationEngine.validateAll(validator.$data);
      return validator.validationEngine.getReport();
    } catch (error) {
      throw new UserError(`${this.#name}: the shapes cannot be used: ${messageOf(error)}.`);
    }
  }

  #find(predicate: string, object?: string): Quad[] {
    return [...this.#shapes.match(null, rdf.namedNode(predicate), object ? rdf.namedNode(object) : null)];
  }
}

/** Makes a function that gives the shapes of a model by which some triples are to be checked. */
export function shapesOfModel(model: Model): (triples: Triple[]) => Shapes {
  // The validator tries every rule on every record, and a model has hundreds. So it gets only those of properties in use.
  const used = new Set<string>();
  let shapes: Shapes | undefined;
  return (triples) => {
    const known = used.size;
    for (const [, predicate] of triples) used.add(predicate);
    if (!shapes || used.size > known) {
      const turtle = shaclOf(model, (property) => used.has(property));
      shapes = new Shapes(new Parser({ factory: rdf }).parse(turtle), model.name, {
        mayRecurse: nestsItself(model.shapes[0]),
      });
    }
    return shapes;
  };
}

/** Whether a shape, or one within it, can be nested in itself. */
function nestsItself(shape: Shape, outer: Shape[] = []): boolean {
  return (
    outer.includes(shape) || shape.fields.some((field) => field.shape && nestsItself(field.shape, [...outer, shape]))
  );
}

export function distinctQuads(triples: Triple[]): Quad[] {
  const byKey = new Map(triples.map((triple) => [`${triple[0]} ${statementKey(triple[1], triple[2])}`, triple]));
  return quadsOf([...byKey.values()]);
}
