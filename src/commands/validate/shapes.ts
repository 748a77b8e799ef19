import type { DatasetCore, Quad } from '@rdfjs/types';
import SHACLValidator from 'rdf-validate-shacl';
import { datasetOf, rdf } from '../../rdf/rdfjs.ts';
import { prefixedName, RDF_TYPE, type Term, type Triple } from '../../rdf/terms.ts';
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

export class Shapes {
  readonly #validator: SHACLValidator;
  readonly #name: string;
  readonly #shapes: DatasetCore;

  constructor(quads: Quad[], name: string) {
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
    this.#validator = new SHACLValidator(this.#shapes);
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

  async check(quads: Quad[]): Promise<Breach[]> {
    const report = await this.#validator.validate(datasetOf(quads)).catch((error: unknown) => {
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

  #find(predicate: string, object?: string): Quad[] {
    return [...this.#shapes.match(null, rdf.namedNode(predicate), object ? rdf.namedNode(object) : null)];
  }
}
