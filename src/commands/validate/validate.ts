import { Parser } from 'n3';
import type { Catalogue } from '../../catalogue/catalogue.ts';
import type { Description } from '../../mapping/mapping.ts';
import type { MappingSettings } from '../../mapping/settings.ts';
import { shaclOf } from '../../model/generate/shacl.ts';
import type { Model } from '../../model/model.ts';
import { refusalsOf } from '../../model/outputs/europeana.ts';
import { RecordView } from '../../model/record-view.ts';
import { BatchProcessor, type Finding, type InputBatch, placeOf } from '../../pipeline/batch-processor.ts';
import { processInParallel } from '../../pipeline/parallel.ts';
import type { Report } from '../../pipeline/report.ts';
import { SeenIds } from '../../pipeline/seen-ids.ts';
import { quadsOf, rdf } from '../../rdf/rdfjs.ts';
import { withReferences } from '../../rdf/references.ts';
import { RDF_TYPE, type Triple } from '../../rdf/terms.ts';
import { UserError } from '../../support/errors.ts';
import { garbledText } from './garbled-text.ts';
import inspectionStep from './inspection-step.ts';
import { LabelConflicts } from './label-conflicts.ts';
import { Flaws, PropertyCount, type QualityReport } from './quality.ts';
import { type Breach, Shapes } from './shapes.ts';

export interface Records {
  mapping: MappingSettings;
  input: AsyncIterable<InputBatch> | Iterable<InputBatch>;
  /** Without shapes of the user's, data is checked against those of its model. */
  shapes: Shapes | undefined;
  /** Whether it is a violation that Europeana would refuse a record. */
  forEuropeana: boolean;
  /** With a catalogue, links to its other records are followed. */
  catalogue?: Catalogue;
  /** Goes before each identifier, to tell sources apart. */
  prefix?: string;
}

/** Gathers the quality report of some records or graphs. */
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

  /** Maps records and checks each. */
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
        const place = result.id === undefined ? placeOf(batch, index, undefined) : prefix + result.id;
        for (const finding of result.findings ?? []) this.#findings.add(finding, place);
        if (result.outcome === 'skipped') this.#skipped.add(['A record is skipped', result.reason], place);
        if (!('description' in result && result.description)) continue;

        const parts = result.parts ?? [];
        const own = new Map([
          [result.id, result.description.iri],
          ...parts.map(({ localId, iri }) => [localId, iri] as const),
        ]);
        const all: [string, Description][] = [
          [place, result.description],
          ...parts.map((part): [string, Description] => [prefix + part.localId, part]),
        ];
        for (const [record, description] of all) {
          const { iri } = description;
          const { triples, linked } = resolved(description, mapping.minter.shoulder, catalogue, own);
          this.#properties.add(iri, triples, record, record === place ? defaultedIn(result.findings ?? [], model) : []);
          if (seen.repeats(iri)) {
            this.#findings.add(
              ['An identifier is repeated, and the last record wins', record],
              placeOf(batch, index, undefined),
            );
          }
          this.#addFlawsOfText(iri, triples, record);
          for (const reason of forEuropeana ? refusalsOf({ iri, triples }) : []) {
            this.#violations.add(['Europeana would refuse the record', reason], record);
          }
          const others = new Set(linked.map(([subject]) => subject));
          const breaches = await shapesFor(triples).check(quadsOf([...triples, ...linked]));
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
    for (const breach of await shapes.check(quadsOf(triples))) this.#addBreach(breach, breach.focus);
    for (const record of records) this.#properties.add(record, view.about(record), record);
    this.#report.counts.mapped += records.length;
  }

  /** With the `top` commonest values of each kind of flaw. */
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
    // A validator looks at every rule for every record, and most of a model's hundreds of roles are never used.
    const used = new Set<string>();
    let shapes: Shapes | undefined;
    return (triples) => {
      const known = used.size;
      for (const [, predicate] of triples) used.add(predicate);
      if (!shapes || used.size > known) {
        shapes = new Shapes(
          new Parser({ factory: rdf }).parse(shaclOf(model, (property) => used.has(property))),
          model.name,
        );
      }
      return shapes;
    };
  }
}

/** The properties that a record would lack but for a default. Its triples do not tell, but its warnings do. */
function defaultedIn(findings: Finding[], model: Model | undefined): string[] {
  return findings.flatMap(([kind]) => {
    const name = /^There is no "(.*)", so the default was used$/.exec(kind)?.[1];
    return (name && model?.shapes[0].fields.find((field) => field.name === name)?.iri) || [];
  });
}

/** A record's triples as they are published, and what the records that it links to say of themselves. */
function resolved(
  { iri, triples, references }: Description,
  shoulder: string,
  catalogue: Catalogue | undefined,
  own: Map<string | undefined, string>,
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
