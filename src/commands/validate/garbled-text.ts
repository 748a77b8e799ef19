import type { Triple } from '../../rdf/terms.ts';

// UTF-8 that was read as Windows-1252, as in "Ã©" for "é", or a character that could not be read at all.
const GARBLED = /[ÂÃÄÅÊÌÐÑ×ØÙ][\x80-\x9f¡-¬®-º¼-¿‚ƒ†‡ˆ‰ŠŒ˜™œžŸ]|Ì„|â€|\ufffd/;

/** The first text of a record that went through a wrong encoding before it was exported. */
export function garbledText(triples: Triple[]): string | undefined {
  for (const [, , object] of triples) if (typeof object === 'object' && GARBLED.test(object.text)) return object.text;
  return undefined;
}
