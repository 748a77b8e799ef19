// Writes codes, years and dates in the visitor's language.
import type { ModelField } from '../../../model/model.ts';
import { expandName, RDF_TYPE } from '../../../rdf/terms.ts';
import type { View } from '../view.ts';

const LANGUAGE = expandName('dc:language');
const languageNames = new Map<string, Intl.DisplayNames>();

export function typeName({ t }: View, code: string): string {
  if (Object.hasOwn(t.types, code)) return t.types[code] as string;
  return code.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/** Names a value in the visitor's language, or else by `label`, which is the catalogue's own name for it. */
export function valueName(view: View, { iri }: Pick<ModelField, 'iri'>, value: string, label: string = value): string {
  if (iri === RDF_TYPE) return label === value ? typeName(view, value) : label;
  const hasEnglishLabel = view.language === 'en' && label !== value;
  if (iri !== LANGUAGE || hasEnglishLabel || !/^[a-z]{2,3}$/.test(value)) return headingName(label);
  const names =
    languageNames.get(view.language) ?? new Intl.DisplayNames(view.language, { type: 'language', fallback: 'none' });
  languageNames.set(view.language, names);
  return names.of(value) ?? label;
}

/** Catalogues write two hyphens before a subdivision. */
export function headingName(text: string): string {
  return text.replace(/(?<=[^\s-])--(?=[^\s-])/g, '\u00a0– ');
}

/** XSD counts 1 BCE as the year 0. */
export function yearName({ t }: View, year: number): string {
  return year > 0 ? String(year) : t.search.bce(1 - year);
}

export function periodName(view: View, { from, to }: { from?: number; to?: number }): string {
  if (from === undefined) return view.t.search.until(yearName(view, to ?? 0));
  if (to === undefined) return view.t.search.since(yearName(view, from));
  return from === to ? yearName(view, from) : `${yearName(view, from)}–${yearName(view, to)}`;
}

export function dateName({ t }: View, time: string): string {
  return new Date(time).toLocaleDateString(t.locale, { dateStyle: 'long', timeZone: 'UTC' });
}
