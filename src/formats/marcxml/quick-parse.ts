import { isUtf8 } from 'node:buffer';
import type { MarcField } from '../../support/record.ts';
import { tagAt } from '../marc.ts';

const LT = 0x3c;
const GT = 0x3e;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;

// KINDS has flags for each byte value. Text with a WIDE byte is decoded as UTF-8, text with an ENTITY byte is unescaped
// and checked, and an UNUSUAL byte leaves the record to the full parser.
const WIDE = 1;
const ENTITY = 2;
const UNUSUAL = 4;
const SPACE = 8;
const KINDS = new Uint8Array(256).fill(UNUSUAL, 0, 0x20).fill(WIDE, 0x80);
KINDS[0x26] = ENTITY;
KINDS[0x09] = KINDS[0x0a] = KINDS[0x20] = SPACE;
KINDS[0x0d] = SPACE | UNUSUAL;
// `]]>` is an error in text. Writers nearly always escape `>`, so only text with a bare one needs checking.
KINDS[GT] = ENTITY;
// U+FFFE and U+FFFF, which XML forbids, begin with this byte.
KINDS[0xef] = WIDE | ENTITY;

/** For each byte, its character if that needs no unescaping in an attribute. */
const IN_ATTRIBUTE = Array.from({ length: 256 }, (_, byte) =>
  /[ !#-%(-;=-~]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : undefined,
);
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&apos;': "'" };
const RECORD_TAG =
  /^<((?:[A-Za-z_]\w*:)?)record((?:[ \t\r\n]+[A-Za-z_][\w:]*=(?:"[ !#-%'-;=-~\t\r\n]*"|'[ -%(-;=-~]*'))*)[ \t\r\n]*>/;

/** Markup of four bytes or more, which is compared four bytes at a time. The last word overlaps the one before. */
class Markup {
  readonly length: number;
  readonly words: Int32Array;

  constructor(text: string) {
    const bytes = Buffer.from(text);
    this.length = bytes.length;
    this.words = Int32Array.from({ length: Math.ceil(bytes.length / 4) }, (_, i) =>
      bytes.readInt32LE(Math.min(4 * i, bytes.length - 4)),
    );
  }
}

const TAG = new Markup(' tag=');
const IND1 = new Markup(' ind1=');
const IND2 = new Markup(' ind2=');

type Element = 'leader' | 'controlfield' | 'datafield' | 'subfield';

function markupWith(prefix: string): { prefix: string } & Record<Element | `${Element | 'record'}End`, Markup> {
  return {
    prefix,
    leader: new Markup(`<${prefix}leader`),
    leaderEnd: new Markup(`</${prefix}leader>`),
    controlfield: new Markup(`<${prefix}controlfield tag=`),
    controlfieldEnd: new Markup(`</${prefix}controlfield>`),
    datafield: new Markup(`<${prefix}datafield`),
    datafieldEnd: new Markup(`</${prefix}datafield>`),
    subfield: new Markup(`<${prefix}subfield code=`),
    subfieldEnd: new Markup(`</${prefix}subfield>`),
    recordEnd: new Markup(`</${prefix}record>`),
  };
}

let elements = markupWith('');
let acceptedTag = '<record>';

/**
 * Reads an ordinary UTF-8 record several times faster than an XML parser. It gives nothing for anything unusual or
 * broken, which `parseFields` then reads. A property test checks that the two agree.
 */
export function quickParseFields(bytes: Buffer): MarcField[] | undefined {
  const latin1 = bytes.toString('latin1');
  // The records of a file nearly all have the same start tag, so the last accepted one is tried first.
  if (!latin1.startsWith(acceptedTag)) {
    const [tag, prefix = '', attributes = ''] = RECORD_TAG.exec(latin1.slice(0, 4096)) ?? [];
    const names: string[] = attributes.match(/[\w:]+=/g) ?? [];
    if (!tag || new Set(names).size < names.length) return undefined;
    acceptedTag = tag;
    if (prefix !== elements.prefix) elements = markupWith(prefix);
  }
  return isUtf8(bytes) ? new Scanner(bytes, latin1, acceptedTag.length).fields() : undefined;
}

class Scanner {
  readonly bytes: Buffer;
  readonly view: DataView;
  readonly latin1: string;
  at: number;

  constructor(bytes: Buffer, latin1: string, at: number) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.latin1 = latin1;
    this.at = at;
  }

  fields(): MarcField[] | undefined {
    const fields: MarcField[] = [];
    while (this.nextIsStartTag()) {
      let field: MarcField | undefined;
      if (this.skip(elements.datafield)) field = this.datafield();
      else if (this.skip(elements.controlfield)) field = this.control(this.tag(), elements.controlfieldEnd);
      else if (this.skip(elements.leader)) field = this.control('LDR', elements.leaderEnd);
      if (field === undefined) return undefined;
      fields.push(field);
    }
    return this.skip(elements.recordEnd) && this.at === this.bytes.length ? fields : undefined;
  }

  control(tag: string | undefined, end: Markup): MarcField | undefined {
    if (tag === undefined) return undefined;
    const value = this.content(end);
    return value === undefined ? undefined : [tag, ' ', ' ', '_', value];
  }

  datafield(): MarcField | undefined {
    let tag: string | undefined;
    let ind1: string | undefined;
    let ind2: string | undefined;
    // The three attributes may come in any order. One that cannot be read stays undefined.
    for (let turn = 0; turn < 3; turn++) {
      if (tag === undefined && this.skip(TAG)) tag = this.tag();
      else if (ind1 === undefined && this.skip(IND1)) ind1 = this.character();
      else if (ind2 === undefined && this.skip(IND2)) ind2 = this.character();
    }
    if (tag === undefined || ind1 === undefined || ind2 === undefined || this.bytes[this.at++] !== GT) return undefined;
    let field: MarcField | undefined;
    while (this.nextIsStartTag()) {
      const code = this.skip(elements.subfield) ? this.character() : undefined;
      if (code === undefined) return undefined;
      const value = this.content(elements.subfieldEnd);
      if (value === undefined) return undefined;
      // The first subfield goes in the literal: half of all fields have no other, and `push` reserves twenty more
      // slots.
      if (field === undefined) field = [tag, ind1, ind2, code, value];
      else field.push(code, value);
    }
    return this.skip(elements.datafieldEnd) ? (field ?? [tag, ind1, ind2]) : undefined;
  }

  /** Skips white space, and tells whether what follows is other than an end tag. */
  nextIsStartTag(): boolean {
    const { bytes } = this;
    const last = bytes.length - 1;
    let at = this.at;
    while (at < last && (KINDS[bytes[at] as number] as number) & SPACE) at++;
    this.at = at;
    return at < last && bytes[at + 1] !== 0x2f;
  }

  skip({ length, words }: Markup): boolean {
    const { view, at } = this;
    if (at + length > this.latin1.length) return false;
    const last = words.length - 1;
    for (let i = 0; i < last; i++) if (view.getInt32(at + 4 * i, true) !== words[i]) return false;
    if (view.getInt32(at + length - 4, true) !== words[last]) return false;
    this.at = at + length;
    return true;
  }

  /** Skips a quoted attribute value, and tells whether it had exactly `width` bytes. */
  quoted(width: number): boolean {
    const { bytes, at } = this;
    const quote = bytes[at];
    this.at = at + width + 2;
    return (quote === QUOTE || quote === APOSTROPHE) && bytes[at + width + 1] === quote;
  }

  character(): string | undefined {
    return this.quoted(1) ? IN_ATTRIBUTE[this.bytes[this.at - 2] as number] : undefined;
  }

  tag(): string | undefined {
    const { bytes, at } = this;
    if (!this.quoted(3)) return undefined;
    for (let i = at + 1; i < at + 4; i++) if (IN_ATTRIBUTE[bytes[i] as number] === undefined) return undefined;
    return tagAt(bytes, at + 1);
  }

  /** Reads the text between the end of a start tag and the given end tag. */
  content(end: Markup): string | undefined {
    const { bytes } = this;
    if (bytes[this.at] !== GT) return undefined;
    const start = this.at + 1;
    let at = start;
    let kinds = 0;
    for (const length = bytes.length; at < length; at++) {
      const byte = bytes[at] as number;
      if (byte === LT) break;
      kinds |= KINDS[byte] as number;
    }
    this.at = at;
    if (kinds & UNUSUAL || !this.skip(end)) return undefined;
    const text = kinds & WIDE ? bytes.toString(undefined, start, at) : this.latin1.slice(start, at);
    return kinds & ENTITY ? unescaped(text) : text;
  }
}

function unescaped(text: string): string | undefined {
  if (/\]\]>|[\ufffe\uffff]|&(?!amp;|lt;|gt;|quot;|apos;)/.test(text)) return undefined;
  if (!/&(?!amp;)/.test(text)) return text.replaceAll('&amp;', '&');
  return text.replace(/&\w+;/g, (entity) => ENTITIES[entity] as string);
}
