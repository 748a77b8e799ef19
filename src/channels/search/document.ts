import type { SearchField } from '../../catalogue/setup.ts';
import type { Model } from '../../model/model.ts';
import type { Described } from '../../model/triples.ts';
import { expandName } from '../../rdf/prefixes.ts';
import { RDFS_LABEL } from '../../rdf/terms.ts';
import { fold, GAP, MAX_YEAR, yearWord } from '../../support/fold.ts';
import { facetKey, formsOfTitle, headingKey, linkKey, plainWords, titleKey } from './keys.ts';
import { type FieldValue, hasYears, isHeading, isTitle, textsOf, valuesOf, yearFacetOf } from './values.ts';

const FILING_LENGTH = 48;
const LANGUAGE = expandName('dc:language');
/** Titles are filed without their article, which depends on the language: "Die" is a word in English. */
const ARTICLES: Record<string, RegExp> = {
  eng: /^(the|an?) /,
  dut: /^(de|het|een|t) /,
  ger: /^(der|die|das|eine?) /,
  fre: /^(les?|la|l|une?) /,
  spa: /^(el|las?|los|una?) /,
  ita: /^(il|l[aeo]?|i|gli|un[ao]?) /,
};

/** A record's folded text, by field. */
export type SearchText = Record<string, string>;

/** All that the index has of a record. The catalogue stores it, so a change of form needs a migration. */
export interface SearchDocument {
  text: SearchText;
  /** The keys of the record's facet values and the words for its years, with spaces between them. */
  facets: string;
  /** The keys of its other headings, its links and its titles, with spaces between them. */
  keys: string;
  /** Results are sorted by the earliest year, or by the beginning of the title without its article. */
  year: number | null;
  title: string;
}

export function searchFieldsOf(models: Model[]): SearchField[] {
  const fields = new Map<string, SearchField>();
  for (const { name, indexed, datatype } of models.flatMap((model) => model.fields)) {
    if (indexed) fields.set(name, { name, hasYears: hasYears(datatype) || !!fields.get(name)?.hasYears });
  }
  return [...fields.values()];
}

/** Prepares to make a record's document from its triples. With `everything`, no text is left out. */
export function documenter(model: Model, everything: boolean): (iri: string, record: Described) => SearchDocument {
  const yearFacet = yearFacetOf(model)?.name;
  return (iri, record) => {
    const document: SearchText = Object.create(null);
    for (const { field, text, datatype } of textsOf(model, everything, iri, record)) {
      const year = hasYears(datatype) ? Number.parseInt(text, 10) : Number.NaN;
      const folded = Math.abs(year) <= MAX_YEAR ? `${text} ${yearWord(year)}` : fold(text);
      if (folded) document[field] = field in document ? document[field] + GAP + folded : folded;
    }
    return { text: document, ...keysOf(valuesOf(model, iri, record), yearFacet) };
  };
}

/** Makes the parts of a document that narrow and sort results, and that find a record by a whole value. */
function keysOf(values: FieldValue[], yearFacet: string | undefined): Omit<SearchDocument, 'text'> {
  const [facets, keys] = [new Set<string>(), new Set<string>()];
  let year: number | null = null;
  let title: string | undefined;
  let label: string | undefined;
  for (const { field, text, link } of values) {
    if (field.name === yearFacet) {
      const one = Number.parseInt(text, 10);
      if (!(Math.abs(one) <= MAX_YEAR)) continue;
      facets.add(yearWord(one));
      year = Math.min(one, year ?? one);
    } else if (!isHeading(field) || text !== link) {
      // A heading that is only a link has no name to be listed under.
      if (field.facet) facets.add(facetKey(field.name, text));
      else if (isHeading(field)) keys.add(headingKey(text));
    }
    if (link) keys.add(linkKey(link));
    if (!isTitle(field) || text === label) continue;
    if (field.iri === RDFS_LABEL) label = text;
    const forms = text === field.default ? [] : formsOfTitle(text);
    title ??= forms[0] ?? plainWords(text);
    for (const form of forms) keys.add(titleKey(form));
  }
  const language = values.find(({ field }) => field.iri === LANGUAGE)?.text ?? '';
  const filed = Object.hasOwn(ARTICLES, language) ? title?.replace(ARTICLES[language] as RegExp, '') : title;
  return {
    facets: [...facets].join(' '),
    keys: [...keys].join(' '),
    year,
    title: (filed ?? '').slice(0, FILING_LENGTH).toWellFormed(),
  };
}
