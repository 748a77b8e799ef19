import { RDFS_LABEL, type Triple } from '../../rdf/terms.ts';

const OTHER_SCRIPT = /(?![\p{Script=Latin}\p{Lm}])\p{L}/u;

/** Finds links that the catalogue calls by different names, which often means a wrong number in one record. */
export class LabelConflicts {
  readonly #first = new Map<string, { label: string; record: string }>();

  /** Gives a line for each label here that is not the first one seen for its link. */
  add(subject: string, triples: Triple[], record: string): string[] {
    return triples.flatMap(([link, predicate, object]) => {
      if (link === subject || predicate !== RDFS_LABEL || typeof object === 'string') return [];
      // A name in its original script is the same name, but cannot be compared.
      if (OTHER_SCRIPT.test(object.text)) return [];
      const first = this.#first.get(link);
      if (!first) this.#first.set(link, { label: object.text, record });
      if (!first || first.label === object.text || lettersOf(first.label) === lettersOf(object.text)) return [];
      return `${link}: ${object.text} (in ${first.record}: ${first.label})`;
    });
  }
}

function lettersOf(label: string): string {
  return label
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\p{Ll}\d]/gu, '');
}

// This matches UTF-8 that was read as Windows-1252, as in "Ã©" for "é", or a character that could not be read at all.
const GARBLED = /[ÂÃÄÅÊÌÐÑ×ØÙ][\x80-\x9f¡-¬®-º¼-¿‚ƒ†‡ˆ‰ŠŒ˜™œžŸ]|Ì„|â€|\ufffd/;

/** Finds the first text of a record that went through a wrong encoding before it was exported. */
export function garbledText(triples: Triple[]): string | undefined {
  for (const [, , object] of triples) if (typeof object === 'object' && GARBLED.test(object.text)) return object.text;
  return undefined;
}
