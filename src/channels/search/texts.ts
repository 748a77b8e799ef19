import type { Model, ModelField } from '../../model/model.ts';
import type { Described } from '../../model/triples.ts';
import { RDFS_LABEL, type Term, type Triple } from '../../rdf/terms.ts';
import { isCoded, lastPart } from './values.ts';

/** Takes the text of a script that names no model, where the bundled model has no place for it. */
const OTHER_TEXT = 'description';

/** Text as it was written, and the field in which a query finds it. */
export interface SearchedText {
  field: string;
  text: string;
  datatype?: string;
}

interface Indexed {
  own: Map<string, string>;
  inParts: Map<string, string>;
  fixed: Set<Term | undefined>;
}

const indexedOfModel = new WeakMap<Model, Indexed>();

/**
 * What a record is found by. The index and the highlights both come from here, so that each hit can show its reason.
 * With `everything`, no text is left out.
 */
export function textsOf(model: Model, everything: boolean, iri: string, record: Described): SearchedText[] {
  const { own, inParts, fixed } = indexedOf(model);
  const labels = allLabelsOf(record.triples);
  const texts: SearchedText[] = [];
  const add = (field: string | undefined, predicate: string, term: Term): void => {
    if (!field) return;
    if (typeof term === 'object') {
      texts.push({ field, text: term.text, datatype: term.datatype });
      return;
    }
    const names = labels.get(term);
    if (isCoded(predicate, term)) texts.push({ field, text: lastPart(term) });
    else if (!names) texts.push({ field, text: term });
    for (const text of names ?? []) texts.push({ field, text });
  };
  for (const [subject, predicate, object] of record.triples) {
    if (typeof object === 'string' && fixed.has(object)) continue;
    const field = (subject === iri ? own : inParts).get(predicate);
    add(field ?? (everything && typeof object === 'object' ? OTHER_TEXT : undefined), predicate, object);
  }
  // By its own words for it, so that a record's document does not depend on which others are published.
  for (const { predicate, otherwise } of record.references) {
    if (otherwise) add(own.get(predicate), predicate, otherwise);
  }
  return texts;
}

/** A name in two scripts has two. */
function allLabelsOf(triples: Triple[]): Map<string, string[]> {
  const labels = new Map<string, string[]>();
  for (const [subject, predicate, object] of triples) {
    if (predicate !== RDFS_LABEL || typeof object === 'string') continue;
    if (!labels.get(subject)?.push(object.text)) labels.set(subject, [object.text]);
  }
  return labels;
}

function indexedOf(model: Model): Indexed {
  let indexed = indexedOfModel.get(model);
  if (!indexed) {
    const [root, ...nested] = model.shapes;
    const fixed = new Set(model.shapes.flatMap(({ fields }) => fields.map((field) => field.fixed)));
    indexed = { own: byProperty(root.fields), inParts: byProperty(nested.flatMap(({ fields }) => fields)), fixed };
    indexedOfModel.set(model, indexed);
  }
  return indexed;
}

function byProperty(fields: ModelField[]): Map<string, string> {
  const named = fields.filter(({ indexed, internal, fixed }) => indexed && !internal && fixed === undefined);
  return new Map(named.toReversed().map(({ iri, name }) => [iri, name]));
}
