// Fix compares tags all the time. Tags are interned, so that V8 compares two pointers and not their characters.
const MAX_KNOWN = 10_000;
const known = new Map<string, string>();

const NUMERIC = Array.from({ length: 1000 }, (_, n) => intern(String(n).padStart(3, '0')));

/** Gives V8's shared copy of a string. */
export function intern(text: string): string {
  // V8 shares short strings that it parses from JSON, and object keys unless they are numbers, as most MARC tags are.
  return text.length <= 10 ? JSON.parse(JSON.stringify(text)) : (Object.keys({ [text]: 0 })[0] as string);
}

export function internTag(tag: string): string {
  let shared = known.get(tag);
  if (shared === undefined) {
    shared = intern(tag);
    if (tag.length === 3 && known.size < MAX_KNOWN) known.set(shared, shared);
  }
  return shared;
}

/** The tag in the three bytes at this position. */
export function tagAt(bytes: Uint8Array, at: number): string {
  const a = (bytes[at] as number) - 0x30;
  const b = (bytes[at + 1] as number) - 0x30;
  const c = (bytes[at + 2] as number) - 0x30;
  if (a >= 0 && a <= 9 && b >= 0 && b <= 9 && c >= 0 && c <= 9) return NUMERIC[a * 100 + b * 10 + c] as string;
  return internTag(String.fromCharCode(a + 0x30, b + 0x30, c + 0x30));
}

/** Whether this is the tag of a control field, for formats that do not mark those. FMT is Aleph's. */
export function isControlTag(tag: string): boolean {
  return tag.startsWith('00') || tag === 'LDR' || tag === 'FMT';
}
