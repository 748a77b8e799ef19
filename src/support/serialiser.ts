/** Writes a document one item at a time, so that its parts can be made apart and joined later. */
export interface Serialiser<Item> {
  head: string;
  /** Stands between two items. An item that is written as nothing does not count. */
  separator: string;
  tail: string;
  /** The whole document when there are no items, if that is not the head and the tail. */
  empty?: string;
  write(item: Item): string;
}

export function serialiseAll<Item>({ head, separator, tail, write }: Serialiser<Item>, items: Item[]): string {
  return head + items.map(write).filter(Boolean).join(separator) + tail;
}

/** Joins texts as UTF-8. Each is encoded apart, as one character beyond Latin-1 slows encoding of a long string. */
export function joinAsBytes(texts: string[], separator: string): Uint8Array<ArrayBuffer> {
  const room = texts.reduce((sum, text) => sum + 3 * (text.length + separator.length), 0);
  const bytes = Buffer.allocUnsafeSlow(room);
  let size = 0;
  texts.forEach((text, index) => {
    size += bytes.write(index > 0 ? separator + text : text, size);
  });
  return bytes.subarray(0, size);
}

/** The lines in bytes that end with a line break. */
export function linesOf(bytes: Uint8Array): string[] {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString().split('\n').slice(0, -1);
}

const JSON_SPECIAL = /[\0-\x1f"\\]/;

export function needsEscape(text: string): boolean {
  return JSON_SPECIAL.test(text);
}

/** Gives the same as `JSON.stringify`, but is quicker for the many texts that need no escape. */
export function quote(text: string): string {
  return needsEscape(text) ? JSON.stringify(text) : `"${text}"`;
}

const XML_SPECIAL = /[&<>"\0-\x1f\ufffe\uffff]/g;
const HAS_XML_SPECIAL = new RegExp(XML_SPECIAL.source);
const XML_ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\t': '&#9;',
  '\n': '&#10;',
  '\r': '&#13;',
};

/** Escapes text or an attribute value. Characters that XML 1.0 cannot hold are left out. */
export function escapeXml(text: string): string {
  if (!HAS_XML_SPECIAL.test(text)) return text;
  return text.replace(XML_SPECIAL, (character) => XML_ESCAPES[character] ?? '');
}
