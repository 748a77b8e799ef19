import { DataFactory, type Quad, Store } from 'n3';
import SHACLValidator from 'rdf-validate-shacl';
import { prefixedName } from '../../rdf/prefixes.ts';
import { isBlank, RDF_TYPE, type Term, type Triple } from '../../rdf/terms.ts';
import { messageOf, UserError } from '../../support/errors.ts';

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

/** SHACL Core shapes, ready to check graphs. */
export class Shapes {
  readonly #validator: SHACLValidator;
  readonly #name: string;
  readonly #shapes: Store;

  constructor(quads: Quad[], name: string) {
    const shapes = new Store(quads);
    const has = (property: string): boolean => shapes.countQuads(null, SH + property, null, null) > 0;
    // Shapes that are passed over would let any data conform.
    if (has('sparql') || has('target')) throw new UserError(`${name}: SHACL-SPARQL is not supported. Use SHACL Core.`);
    if (shapes.countQuads(null, 'http://www.w3.org/2002/07/owl#imports', null, null) > 0) {
      throw new UserError(`${name}: owl:imports is not followed. Remove it, and give each file with its own --shapes.`);
    }
    const isClass = shapes.countQuads(null, RDF_TYPE, RDFS_CLASS, null) > 0;
    if (!TARGETS.some(has) && !isClass) throw new UserError(`${name}: no shape has a target, such as sh:targetClass.`);
    this.#name = name;
    this.#shapes = shapes;
    this.#validator = new SHACLValidator(shapes);
  }

  /** The resources of a graph that a shape is aimed at by their class or their properties. */
  targetsIn(triples: Triple[]): Set<string> {
    const named = (target: string): string[] =>
      this.#shapes.getObjects(null, SH + target, null).map(({ value }) => value);
    const implicit = this.#shapes.getSubjects(RDF_TYPE, RDFS_CLASS, null).map(({ value }) => value);
    const classes = new Set<Term>([...named('targetClass'), ...implicit]);
    const [ofSubjects, ofObjects] = [new Set(named('targetSubjectsOf')), new Set(named('targetObjectsOf'))];
    const targets = new Set(named('targetNode'));
    for (const [subject, predicate, object] of triples) {
      if (ofSubjects.has(predicate) || (predicate === RDF_TYPE && classes.has(object))) targets.add(subject);
      if (ofObjects.has(predicate) && typeof object === 'string') targets.add(object);
    }
    return targets;
  }

  async check(quads: Quad[]): Promise<Breach[]> {
    const report = await this.#validator.validate(new Store(quads)).catch((error: unknown) => {
      throw new UserError(`${this.#name}: the shapes cannot be used: ${messageOf(error)}.`);
    });
    return report.results.map(({ path, message, sourceConstraintComponent, value, focusNode, severity }) => {
      const property = path?.termType === 'NamedNode' ? `${prefixedName(path.value) ?? path.value}: ` : '';
      const component = sourceConstraintComponent.value.replace(SH, '').replace('ConstraintComponent', '');
      return {
        rule:
          property +
          (message[0]?.value ?? `does not meet sh:${component.charAt(0).toLowerCase()}${component.slice(1)}`),
        value: value && !value.equals(focusNode) ? value.value : '',
        focus: focusNode.value,
        isViolation: severity.value === `${SH}Violation`,
      };
    });
  }
}

export function quadsOf(triples: Triple[]): Quad[] {
  const { blankNode, literal, namedNode, quad } = DataFactory;
  const resource = (name: string): Quad['subject'] => (isBlank(name) ? blankNode(name.slice(2)) : namedNode(name));
  const term = (object: Term): Quad['object'] =>
    typeof object === 'string'
      ? resource(object)
      : literal(object.text, object.datatype ? namedNode(object.datatype) : object.language);
  return triples.map(([subject, predicate, object]) => quad(resource(subject), namedNode(predicate), term(object)));
}
