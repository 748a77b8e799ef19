import type { Model, ModelField } from '../../model/model.ts';
import { expandName } from '../../rdf/prefixes.ts';
import { RDFS_LABEL } from '../../rdf/terms.ts';
import { MAX_YEAR, yearWord } from '../../support/fold.ts';
import { facetKey, formsOfTitle, headingKey, linkKey, plainWords, titleKey } from './keys.ts';
import { type FieldValue, hasYears, isHeading, isTitle } from './values.ts';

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

/** What narrows and sorts records, and finds them by a whole value. Keys have spaces between them. */
export interface Brief {
  /** Of the facets' values, and the words for its years. */
  facets: string;
  /** Of its other headings, its links and its titles. */
  keys: string;
  year: number | null;
  title: string;
}

/** The facet that is drawn as a histogram. */
export function yearFacetOf({ fields }: Model): ModelField | undefined {
  return fields.find(({ facet, datatype }) => facet && hasYears(datatype));
}

export function briefOf(values: FieldValue[], yearFacet: string | undefined): Brief {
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
