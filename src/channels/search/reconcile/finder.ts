import { identifierKey } from '../../../ark/normalise.ts';
import type { Catalogue } from '../../../catalogue/catalogue.ts';
import { fieldsOf } from '../../../catalogue/models.ts';
import type { ModelField } from '../../../model/model.ts';
import { isIri } from '../../../rdf/iri.ts';
import { RDF_TYPE } from '../../../rdf/terms.ts';
import { formsOfTitle, linkKey, plainWords, titleKey } from '../document.ts';
import { EVERYTHING, type SearchQuery } from '../query.ts';
import type { SearchIndex, Selection } from '../search-index.ts';
import { hasYears, isTitle } from '../values.ts';
import { isDate, isIdentifier, isInitial, spellingsOf, withoutArticle, yearIn } from './scores.ts';

const MAX_RIVALS = 200;
const MAX_SIMILAR = 40;
const MAX_WORDS = 24;
const MAX_NARROWING = 200;
const STEM_LENGTH = 3;

/** A record agrees with a property if it has any of the values. */
export type Property = [field: ModelField, values: string[]];

/** Asks the index for the records that are worth comparing with one row. */
export class Finder {
  /** Whether no list of plausible records was cut short. */
  isComplete = true;
  readonly #catalogue: Catalogue;
  readonly #index: SearchIndex;
  readonly #indexed: ModelField[];
  readonly #ofType: SearchQuery[];
  readonly #withProperties: SearchQuery[];

  constructor(catalogue: Catalogue, index: SearchIndex, types: string[], properties: Property[]) {
    this.#catalogue = catalogue;
    this.#index = index;
    this.#indexed = fieldsOf(catalogue.setup(), ({ indexed }) => indexed);
    this.#ofType = anyOf(this.#phrases(({ iri }) => iri === RDF_TYPE, types));
    // The query is kept to a bounded size. Leaving a property out of it only gives more records to compare.
    let terms = 0;
    this.#withProperties = properties
      .flatMap(([field, values]) => this.#having(field, values))
      .filter((query) => {
        terms += termsIn(query);
        return terms <= MAX_NARROWING;
      });
  }

  async byIdentifier(text: string): Promise<number[]> {
    const shoulders = new Set(this.#catalogue.setup().sources.map(({ naming }) => naming.shoulder));
    const own = [...shoulders].map((shoulder) => this.#catalogue.findLocal(shoulder, text));
    const entries = [this.#catalogue.find(identifierKey(text)), ...own].flatMap((entry) => entry?.id ?? []);
    const spellings = spellingsOf(text);
    const links = [text, ...spellings].filter(isIri).map(linkKey);
    const numbers = /\d/.test(text) ? anyOf(this.#phrases(isIdentifier, spellings)) : [];
    return [
      ...entries,
      ...(await this.#plausible(numbers)),
      ...(links.length > 0 ? await this.#plausible([], [links]) : []),
    ];
  }

  async byTitle(text: string): Promise<number[]> {
    const [whole, main] = formsOfTitle(text);
    if (!whole) return [];
    const isAnyTitle = (field: ModelField): boolean => isTitle(field) || field.dublinCore === 'title';
    return [
      ...(await this.#plausible([], [titleKey(whole)])),
      ...(await this.#plausible(anyOf(this.#phrases(isAnyTitle, [withoutArticle(whole)])))),
      ...(main ? await this.#find(this.#ofType, MAX_SIMILAR, [titleKey(main)]) : []),
      ...(await this.#similar([...new Set(wordsIn(whole))])),
    ];
  }

  byProperties(): Promise<number[]> {
    return this.#plausible(this.#withProperties);
  }

  /** Narrows a long list by the properties, so that one "Annual report" is found among thousands. */
  async #plausible(parts: SearchQuery[], keys: Selection['keys'] = []): Promise<number[]> {
    if (parts.length + keys.length === 0) return [];
    const all = await this.#find([...parts, ...this.#ofType], MAX_RIVALS + 1, keys);
    if (all.length <= MAX_RIVALS) return all;
    const narrowed =
      this.#withProperties.length === 0
        ? all
        : await this.#find([...parts, ...this.#ofType, ...this.#withProperties], MAX_RIVALS + 1, keys);
    this.isComplete &&= narrowed.length <= MAX_RIVALS;
    return [...narrowed.slice(0, MAX_RIVALS), ...all.slice(0, MAX_SIMILAR)];
  }

  async #similar(words: string[]): Promise<number[]> {
    // A word that no record has is probably misspelt. Its first letters are seldom wrong, so they are used as a prefix.
    const known = await Promise.all(words.map((word) => this.#index.has({ query: phrase(undefined, [word]) })));
    const corrected = words.flatMap((word, at) => {
      if (known[at]) return phrase(undefined, [word]);
      return word.length > STEM_LENGTH ? phrase(undefined, [[...word].slice(0, STEM_LENGTH).join('')], true) : [];
    });
    // The longest words are the rarest, and so the quickest.
    const longest = words.toSorted((a, b) => b.length - a.length).slice(0, 5);
    for (const parts of [corrected, anyOf(longest.map((word) => phrase(undefined, [word])))]) {
      const found = parts.length > 0 ? await this.#find([...parts, ...this.#ofType], MAX_SIMILAR) : [];
      if (found.length === 0) continue;
      const isCut = found.length === MAX_SIMILAR && this.#withProperties.length > 0;
      return isCut ? [...found, ...(await this.#find([...parts, ...this.#withProperties], MAX_SIMILAR))] : found;
    }
    return [];
  }

  async #find(parts: SearchQuery[], limit: number, keys: Selection['keys'] = []): Promise<number[]> {
    const query: SearchQuery = parts.length > 0 ? { kind: 'and', parts } : EVERYTHING;
    return this.#index.find({ query, keys }, 'relevance', 0, limit);
  }

  /** Makes a query for the records that could agree with any of the values, or none if the index cannot tell. */
  #having(field: ModelField, values: string[]): SearchQuery[] {
    const years = values.flatMap((value) => yearIn(value) ?? []);
    if (isDate(field) && years.length === values.length) {
      const dated = this.#indexed.filter(
        ({ name, datatype }) => hasYears(datatype) && [name, 'date'].includes(field.name),
      );
      return anyOf(
        dated.flatMap(({ name }) => years.map((year) => ({ kind: 'years', field: name, from: year, to: year }))),
      );
    }
    if (!field.indexed) return [];
    if (isIdentifier(field))
      return anyOf(this.#phrases(({ name }) => name === field.name, values.flatMap(spellingsOf)));
    // A link is indexed by its label, so an IRI cannot narrow the search.
    const wordLists = values.map((value) => (isIri(value) ? [] : wordsIn(value).filter((word) => !isInitial(word))));
    if (wordLists.some((words) => words.length === 0)) return [];
    return anyOf(wordLists.map((words) => ({ kind: 'and', parts: words.map((word) => phrase(field.name, [word])) })));
  }

  #phrases(isWanted: (field: ModelField) => boolean, texts: string[]): SearchQuery[] {
    const wordLists = texts.map(wordsIn).filter((words) => words.length > 0);
    return this.#indexed.filter(isWanted).flatMap(({ name }) => wordLists.map((words) => phrase(name, words)));
  }
}

function termsIn(query: SearchQuery): number {
  return 'parts' in query ? query.parts.reduce((sum, part) => sum + termsIn(part), 0) : 1;
}

function anyOf(parts: SearchQuery[]): SearchQuery[] {
  return parts.length > 0 ? [{ kind: 'or', parts }] : [];
}

function phrase(field: string | undefined, words: string[], isPrefix: boolean = false): SearchQuery {
  return { kind: 'words', field, words, isPrefix };
}

function wordsIn(text: string): string[] {
  return plainWords(text).split(' ').filter(Boolean).slice(0, MAX_WORDS);
}
