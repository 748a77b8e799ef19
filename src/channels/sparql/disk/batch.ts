import type { Term, Triple } from '../../../rdf/terms.ts';
import { partsOf } from './terms.ts';

/** Triples on their way to the index. Each term is given once, so that DuckDB has far fewer texts to sort. */
export interface Batch {
  types: string[];
  texts: string[];
  /** Three positions in `types` and `texts` for each triple. */
  triples: Int32Array<ArrayBuffer>;
}

export function batchOf(groups: Iterable<Triple[]>): Batch {
  const [types, texts, triples]: [string[], string[], number[]] = [[], [], []];
  const [resources, plain, others] = [new Map<string, number>(), new Map<string, number>(), new Map<string, number>()];
  const positionIn = (known: Map<string, number>, key: string, term: Term): number => {
    let position = known.get(key);
    if (position === undefined) {
      const { type, text } = partsOf(term);
      position = texts.length;
      known.set(key, position);
      types.push(type);
      texts.push(text);
    }
    return position;
  };
  const positionOf = (term: Term): number => {
    if (typeof term === 'string') return positionIn(resources, term, term);
    const type = term.language ?? term.datatype;
    return type ? positionIn(others, `${type} ${term.text}`, term) : positionIn(plain, term.text, term);
  };
  let [last, subject, predicate]: [Triple | undefined, number, number] = [undefined, 0, 0];
  for (const group of groups) {
    for (const triple of group) {
      // Comparing with the last triple is quicker than hashing, and mostly succeeds.
      if (triple[0] !== last?.[0]) subject = positionOf(triple[0]);
      if (triple[1] !== last?.[1]) predicate = positionOf(triple[1]);
      triples.push(subject, predicate, positionOf(triple[2]));
      last = triple;
    }
  }
  return { types, texts, triples: Int32Array.from(triples) };
}
