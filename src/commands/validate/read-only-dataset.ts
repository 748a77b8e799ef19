import type { DatasetCore, Quad, Term } from '@rdfjs/types';
import { getOrAdd } from '../../support/cache.ts';

type Position = 'subject' | 'predicate' | 'object';

const NONE: Quad[] = [];

/**
 * Triples without repeats, for the SHACL validator to read. It asks for a hundred matches for each record, and an
 * ordinary dataset builds three indexes for every answer. Here an index is built only when it is used.
 */
export class ReadOnlyDataset implements DatasetCore {
  readonly #quads: Quad[];
  readonly #indexes: Partial<Record<Position, Map<string, Quad[]>>> = {};

  constructor(quads: Quad[]) {
    this.#quads = quads;
  }

  get size(): number {
    return this.#quads.length;
  }

  [Symbol.iterator](): Iterator<Quad> {
    return this.#quads.values();
  }

  match(subject?: Term | null, predicate?: Term | null, object?: Term | null, graph?: Term | null): ReadOnlyDataset {
    const fewest = shorter(
      shorter(this.#with('subject', subject), this.#with('predicate', predicate)),
      this.#with('object', object),
    );
    const isMatch = (quad: Quad): boolean =>
      fits(predicate, quad.predicate) &&
      fits(subject, quad.subject) &&
      fits(object, quad.object) &&
      fits(graph, quad.graph);
    return new ReadOnlyDataset(fewest.filter(isMatch));
  }

  has({ subject, predicate, object, graph }: Quad): boolean {
    return this.match(subject, predicate, object, graph).size > 0;
  }

  add(): never {
    throw new Error('The dataset is read-only.');
  }

  delete(): never {
    throw new Error('The dataset is read-only.');
  }

  /** Gives the quads that may have a term at a position. Terms of different kinds can share a value. */
  #with(position: Position, term: Term | null | undefined): Quad[] {
    if (!term) return this.#quads;
    this.#indexes[position] ??= indexBy(position, this.#quads);
    return this.#indexes[position].get(term.value) ?? NONE;
  }
}

function indexBy(position: Position, quads: Quad[]): Map<string, Quad[]> {
  const index = new Map<string, Quad[]>();
  for (const quad of quads) getOrAdd(index, quad[position].value, () => []).push(quad);
  return index;
}

function shorter(a: Quad[], b: Quad[]): Quad[] {
  return a.length <= b.length ? a : b;
}

function fits(wanted: Term | null | undefined, term: Term): boolean {
  return !wanted || term.equals(wanted);
}
