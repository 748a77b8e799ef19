import { wordsOf, yearWord } from '../../support/fold.ts';
import type { SearchText } from './document.ts';
import type { SearchQuery } from './query.ts';

/** Tests one record against queries without an index, so that a dataset's members do not depend on one. */
export class Matcher {
  readonly #document: SearchText;
  readonly #spaced = new Map<string, string>();

  constructor(document: SearchText) {
    this.#document = document;
  }

  /** `datasets` are those that the record is known to be in. */
  matches(query: SearchQuery, datasets: string[]): boolean {
    switch (query.kind) {
      case 'and':
        return query.parts.every((part) => this.matches(part, datasets));
      case 'or':
        return query.parts.some((part) => this.matches(part, datasets));
      case 'not':
        return !this.matches(query.part, datasets);
      case 'dataset':
        return datasets.includes(query.name);
      case 'years': {
        const [from, to] = [yearWord(query.from), yearWord(query.to)];
        return this.#words(query.field)
          .split(' ')
          .some((word) => word >= from && word <= to);
      }
      case 'words': {
        const wanted = ` ${query.words.join(' ')}${query.isPrefix ? '' : ' '}`;
        const fields = query.field === undefined ? Object.keys(this.#document) : [query.field];
        return fields.some((field) => this.#words(field).includes(wanted));
      }
    }
  }

  #words(field: string): string {
    let words = this.#spaced.get(field);
    if (words === undefined) {
      words = Object.hasOwn(this.#document, field) ? ` ${wordsOf(this.#document[field] as string).join(' ')} ` : '';
      this.#spaced.set(field, words);
    }
    return words;
  }
}
