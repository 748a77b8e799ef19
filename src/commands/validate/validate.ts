import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import type { DatasetCore, Quad } from '@rdfjs/types';
import { Parser } from 'n3';
import oxigraph from 'oxigraph';
import SHACLValidator from 'rdf-validate-shacl';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import { checkWholeXml } from '../../formats/rdf/split.ts';
import type { Part } from '../../mapping/mapping.ts';
import type { MappingSettings } from '../../mapping/settings.ts';
import { shaclOf } from '../../model/generate/generators.ts';
import type { Model, Shape } from '../../model/model.ts';
import { refusalsOf } from '../../model/outputs/europeana.ts';
import { RecordView } from '../../model/record-view.ts';
import { BatchProcessor, type Finding, type InputBatch, placeOf } from '../../pipeline/batch-processor.ts';
import { processInParallel } from '../../pipeline/parallel.ts';
import type { Report } from '../../pipeline/report.ts';
import { SeenIds } from '../../pipeline/seen-ids.ts';
import { datasetOf, quadsOf, rdf } from '../../rdf/rdfjs.ts';
import { SYNTAXES, type Syntax } from '../../rdf/syntaxes.ts';
import { prefixedName, RDF_TYPE, type Term, type Triple, termKey, withReferences } from '../../rdf/terms.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { withFileErrors } from '../../support/text-file.ts';
import { syntaxNamed } from '../query/rdf-files.ts';
import inspectionStep from './inspection-step.ts';
import { Flaws, garbledText, LabelConflicts, PropertyCount, type QualityReport } from './quality.ts';
import { ReadOnlyDataset } from './read-only-dataset.ts';

const REPEATED = 'An identifier is repeated, and the last record wins';

export interface Records {
  mapping: MappingSettings;
  input: AsyncIterable<InputBatch> | Iterable<InputBatch>;
  /** The user's shapes. By default, data is checked against the shapes of its model. */
  shapes: Shapes | undefined;
  /** Whether it is a violation that Europeana would refuse a record. */
  forEuropeana: boolean;
  /** With a catalogue, links to its other records are followed. */
  catalogue?: Catalogue;
  /** Is put before each identifier, to tell sources apart. */
  prefix?: string;
}

export class Validation {
  readonly #report: Report;
  readonly #violations = new Flaws();
  readonly #skipped = new Flaws();
  readonly #findings = new Flaws();
  readonly #properties = new PropertyCount();
  readonly #labels = new LabelConflicts();

  constructor(report: Report) {
    this.#report = report;
  }

  async addRecords({ mapping, input, shapes, forEuropeana, catalogue, prefix = '' }: Records): Promise<void> {
    const processor = await BatchProcessor.open(inspectionStep, mapping, undefined);
    const { model } = processor.mapping;
    const shapesFor = this.#shapesFor(model, shapes);
    const seen = new SeenIds();
    this.#report.merge(processor.takeMessages());
    for await (const [batch, processed] of processInParallel(processor, input)) {
      this.#report.merge(processed);
      for (const [index, result] of processed.results.entries()) {
        if (result.outcome === 'notice') continue;
        this.#report.counts[result.outcome]++;
        const place = result.id === undefined ? placeOf(batch, index) : prefix + result.id;
        for (const finding of result.findings ?? []) this.#findings.add(finding, place);
        if (result.outcome === 'skipped') this.#skipped.add(['A record is skipped', result.reason], place);
        const descriptions = ('descriptions' in result && result.descriptions) || [];
        const own = new Map(descriptions.map(({ localId, iri }) => [localId, iri]));
        for (const description of descriptions) {
          const record = description === descriptions[0] ? place : prefix + description.localId;
          const { iri } = description;
          const { triples, linked } = resolved(description, mapping.minter.shoulder, catalogue, own);
          this.#properties.add(iri, triples, record, record === place ? defaultedIn(result.findings ?? [], model) : []);
          if (seen.repeats(iri)) this.#findings.add([REPEATED, record], placeOf(batch, index));
          this.#addFlawsOfText(iri, triples, record);
          for (const reason of forEuropeana ? refusalsOf({ iri, triples }) : []) {
            this.#violations.add(['Europeana would refuse the record', reason], record);
          }
          const others = new Set(linked.map(([subject]) => subject));
          const breaches = await shapesFor(triples).check(quadsOf(distinct([...triples, ...linked])));
          for (const breach of breaches) if (!others.has(breach.focus)) this.#addBreach(breach, record);
        }
      }
    }
  }

  /** Checks RDF as one graph. Its records are those of the model's class, or else all that the shapes are aimed at. */
  async addGraph(triples: Triple[], model: Model | undefined, given: Shapes | undefined): Promise<void> {
    const view = new RecordView(triples);
    const shapes = this.#shapesFor(model, given)(triples);
    const targets = [...shapes.targetsIn(triples)];
    const ownClass = model?.shapes[0].fields.find(({ iri, fixed }) => iri === RDF_TYPE && fixed)?.fixed;
    const ofClass = targets.filter((target) =>
      view.about(target).some(([, predicate, object]) => predicate === RDF_TYPE && object === ownClass),
    );
    const records = ofClass.length > 0 ? ofClass : targets;
    for (const breach of await shapes.check(quadsOf(distinct(triples)))) this.#addBreach(breach, breach.focus);
    for (const record of records) this.#properties.add(record, view.about(record), record);
    this.#report.counts.mapped += records.length;
  }

  /** Makes the report, with the `top` commonest values of each kind of flaw. */
  result(title: string, top: number): QualityReport {
    const violations = this.#violations.list(top);
    return {
      title,
      records: this.#properties.records,
      conforms: violations.length === 0,
      violations,
      skipped: this.#skipped.list(top),
      findings: this.#findings.list(top),
      completeness: this.#properties.list(),
    };
  }

  #addFlawsOfText(iri: string, triples: Triple[], record: string): void {
    for (const conflict of this.#labels.add(iri, triples, record)) {
      this.#findings.add(['One link has different labels', conflict], record);
    }
    const garbled = garbledText(triples);
    if (garbled) this.#findings.add(['Text looks garbled by a wrong encoding', garbled], record);
  }

  #addBreach({ rule, value, isViolation }: Breach, record: string): void {
    (isViolation ? this.#violations : this.#findings).add([rule, value], record);
  }

  #shapesFor(model: Model | undefined, given: Shapes | undefined): (triples: Triple[]) => Shapes {
    if (model) this.#properties.expect(model);
    if (given) return () => given;
    if (!model) throw new UserError('The scripts name no model to check by. Give shapes with --shapes.');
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
}

/** Whether a shape, or one within it, can be nested in itself. */
function nestsItself(shape: Shape, outer: Shape[] = []): boolean {
  return (
    outer.includes(shape) || shape.fields.some((field) => field.shape && nestsItself(field.shape, [...outer, shape]))
  );
}

function distinct(triples: Triple[]): Triple[] {
  return [...new Map(triples.map((triple) => [`${triple[0]} ${triple[1]} ${termKey(triple[2])}`, triple])).values()];
}

/** Lists the properties that a record has only through the model's default. Only its warnings show which they are. */
function defaultedIn(findings: Finding[], model: Model | undefined): string[] {
  return findings.flatMap(([kind]) => {
    const name = /^There is no "(.*)", so the default was used$/.exec(kind)?.[1];
    return (name && model?.shapes[0].fields.find((field) => field.name === name)?.iri) || [];
  });
}

/** Adds a record's links as a publish would. `linked` has the triples of the linked records, which shapes may need. */
function resolved(
  { iri, triples, references }: Part,
  shoulder: string,
  catalogue: Catalogue | undefined,
  own: Map<string, string>,
): { triples: Triple[]; linked: Triple[] } {
  const linked: Triple[] = [];
  const find = (localId: string): string | undefined => {
    if (own.has(localId)) return own.get(localId);
    const other = catalogue?.findLive(shoulder, localId);
    if (!catalogue || !other || other.iri === iri) return undefined;
    for (const triple of catalogue.triples(other)) if (triple[0] === other.iri) linked.push(triple);
    return other.iri;
  };
  return { triples: withReferences(iri, triples, references, find), linked };
}

export function isGraphFile(path: string): boolean {
  return syntaxNamed(path, SYNTAXES) !== undefined;
}

/** Reads files of RDF as one graph. Unless a syntax is given, a file whose name says nothing is taken for Turtle. */
export function readGraph(paths: string[], syntax?: Syntax): Triple[] {
  // Reading a term's properties calls into WebAssembly, and Node 20 sometimes aborts when it has inlined such calls.
  setFlagsFromString('--no-turbo-inline-js-wasm-calls');
  return paths.flatMap((path, file) => {
    const bytes = withFileErrors(path, () =>
      /\.gz$/i.test(path) ? gunzipSync(readFileSync(path)) : readFileSync(path),
    );
    const { mediaType, title } = syntax ?? syntaxNamed(path, SYNTAXES) ?? SYNTAXES.turtle;
    const name = (term: oxigraph.Term): string =>
      term.termType === 'BlankNode' ? `_:f${file}${term.value}` : term.value;
    const termOf = (term: oxigraph.Term): Term => {
      if (term.termType !== 'Literal') return name(term);
      const { value: text, language, datatype } = term;
      return language ? { text, language } : { text, datatype: datatype.value };
    };
    try {
      if (mediaType === SYNTAXES.rdfxml.mediaType) checkWholeXml([bytes]);
      const quads = oxigraph.parse(bytes, { format: mediaType, base_iri: pathToFileURL(path).href });
      return quads.map((quad): Triple => [name(quad.subject), quad.predicate.value, termOf(quad.object)]);
    } catch (error) {
      throw new UserError(`${path} cannot be read as ${title}: ${messageOf(error)}`);
    }
  });
}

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
  async check(quads: Quad[]): Promise<Breach[]> {
    const report = await this.#validator.validate(new ReadOnlyDataset(quads)).catch((error: unknown) => {
      throw new UserError(`${this.#name}: the shapes cannot be used: ${messageOf(error)}.`);
    });
    return report.results.map(({ path, message, sourceConstraintComponent, value, focusNode, severity }) => {
      const property = path?.termType === 'NamedNode' ? `${prefixedName(path.value) ?? path.value}: ` : '';
      const component = sourceConstraintComponent.value.replace(SH, '').replace('ConstraintComponent', '');
      const unmet = `does not meet sh:${component.charAt(0).toLowerCase()}${component.slice(1)}`;
      return {
        rule: property + (message[0]?.value ?? unmet),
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
