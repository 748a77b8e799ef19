// Keys stand for whole values in the index, where words would match too much. They are digests, so the index needs
// no dictionary; what a key stands for is read back from a record that has it.
import { hash } from 'node:crypto';
import { identifierKey } from '../../ark/normalise.ts';
import { fold, wordsOf } from '../../support/fold.ts';

/** Every key begins with this sign. `fold` removes it from text, so no query can spell a key. */
const SIGN = '§';
const VALUE_LENGTH = 17;
const suffixes = new Map<string, string>();

/** Makes the key of a heading in a field that is not a facet. Case and closing punctuation do not count. */
export function headingKey(text: string): string {
  return keyOf(`heading ${plainHeading(text)}`);
}

export function plainHeading(text: string): string {
  let end = text.length;
  while (end > 1 && ' .,;:/'.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end).toLowerCase();
}

export function facetKey(field: string, value: string): string {
  return headingKey(value) + facetSuffix(field);
}

export function facetSuffix(field: string): string {
  let suffix = suffixes.get(field);
  if (suffix === undefined) {
    suffix = hash('sha1', field).slice(0, 6);
    suffixes.set(field, suffix);
  }
  return suffix;
}

export function suffixOf(key: string): string {
  return key.slice(VALUE_LENGTH);
}

export function linkKey(iri: string): string {
  return keyOf(`link ${identifierKey(iri)}`);
}

/** `words` must come from `plainWords`. */
export function titleKey(words: string): string {
  return keyOf(`title ${words}`);
}

export function plainWords(text: string): string {
  return wordsOf(fold(text)).join(' ');
}

/** Gives a title in full, and also without its subtitle, as people cite it. */
export function formsOfTitle(title: string): string[] {
  const cut = title.search(/ ?[:;] | [/=] /);
  return (cut > 0 ? [title, title.slice(0, cut)] : [title]).map(plainWords).filter(Boolean);
}

function keyOf(text: string): string {
  return SIGN + hash('sha1', text).slice(0, VALUE_LENGTH - 1);
}
