import type { MarcField } from '../../support/record.ts';
import { tagAt } from '../marc.ts';

const LT = 0x3c;
const EQUALS = 0x3d;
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

/** For each byte, its character if that needs no unescaping in an attribute. */
const IN_ATTRIBUTE = Array.from({ length: 256 }, (_, byte) =>
  /[ !#-%(-;=-~]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : undefined,
);
const ENTITIES = Object.entries({ amp: '&', quot: '"', apos: "'", lt: '<', gt: '>' }).map(([name, character]) => ({
  written: `&${name};`,
  character,
}));
const RECORD_TAG =
  /^<((?:[A-Za-z_]\w*:)?)record((?:[ \t\r\n]+[A-Za-z_][\w:]*=(?:"[ !#-%'-;=-~\t\r\n]*"|'[ -%(-;=-~]*'))*)[ \t\r\n]*>/;

/**
 * A tag, or its start, of eight bytes or more. It is compared eight bytes at a time, as floating-point numbers, of which
 * ASCII letters never make a zero or NaN. The last eight overlap those before.
 */
class Markup {
  readonly length: number;
  readonly first: number;
  readonly middle: number[] = [];
  readonly last: number;

  constructor(text: string) {
    const ascii = Buffer.from(text);
    this.length = ascii.length;
    this.first = ascii.readDoubleLE(0);
    for (let at = 8; at < ascii.length - 8; at += 8) this.middle.push(ascii.readDoubleLE(at));
    this.last = ascii.readDoubleLE(ascii.length - 8);
  }
}

/** The four bytes before the `=` of each attribute of a data field. */
const [TAG, IND1, IND2] = [' tag', 'ind1', 'ind2'].map((name) => Buffer.from(name).readInt32LE());

type Element = 'leader' | 'controlfield' | 'datafield' | 'subfield';

function markupWith(prefix: string): { prefix: string } & Record<Element | `${Element | 'record'}End`, Markup> {
  return {
    prefix,
    leader: new Markup(`<${prefix}leader>`),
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

// Each record is copied here, because V8 reads from a buffer that never changes much faster than from one it is given.
const bytes = Buffer.allocUnsafeSlow(4 * 2 ** 20);
const view = new DataView(bytes.buffer);

let elements = markupWith('');
let acceptedTag = '<record>';

/**
 * Reads an ordinary UTF-8 record several times faster than an XML parser. It gives nothing for anything unusual,
 * huge or broken, which `parseFields` then reads. A property test checks that the two agree.
 */
export function quickParseFields(record: Uint8Array): MarcField[] | undefined {
  if (record.length > bytes.length) return undefined;
  bytes.set(record);
  const latin1 = bytes.toString('latin1', 0, record.length);
  // The records of a file nearly all have the same start tag, so the last accepted one is tried first.
  if (!latin1.startsWith(acceptedTag)) {
    const [tag, prefix = '', attributes = ''] = RECORD_TAG.exec(latin1.slice(0, 4096)) ?? [];
    const names: string[] = attributes.match(/[\w:]+=/g) ?? [];
    if (!tag || new Set(names).size < names.length) return undefined;
    acceptedTag = tag;
    if (prefix !== elements.prefix) elements = markupWith(prefix);
  }
  return new Scanner(latin1, acceptedTag.length).fields();
}

/** Reads the record in `bytes`. It may look beyond the record's end, but never accepts an end tag there. */
class Scanner {
  readonly latin1: string;
  readonly end: number;
  at: number;

  constructor(latin1: string, at: number) {
    this.latin1 = latin1;
    this.end = latin1.length;
    this.at = at;
  }

  fields(): MarcField[] | undefined {
    const fields: MarcField[] = [];
    while (this.nextIsStartTag()) {
      let field: MarcField | undefined;
      if (this.skip(elements.datafield)) field = this.datafield();
      else if (this.skip(elements.controlfield))
        field = this.control(this.closed(this.tag()), elements.controlfieldEnd);
      else if (this.skip(elements.leader)) field = this.control('LDR', elements.leaderEnd);
      if (field === undefined) return undefined;
      fields.push(field);
    }
    return this.skip(elements.recordEnd) && this.at === this.end ? fields : undefined;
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
    // The three attributes may come in any order. If one is repeated or cannot be read, one stays undefined.
    for (let turn = 0; turn < 3; turn++) {
      const name = this.attribute();
      if (name === TAG) tag = this.tag();
      else if (name === IND1) ind1 = this.character();
      else if (name === IND2) ind2 = this.character();
    }
    if (tag === undefined || ind1 === undefined || ind2 === undefined || !this.closed(tag)) return undefined;
    let field: MarcField | undefined;
    while (this.nextIsStartTag()) {
      const code = this.skip(elements.subfield) ? this.closed(this.character()) : undefined;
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
    const last = this.end - 1;
    let at = this.at;
    while (at < last && (KINDS[bytes[at] as number] as number) & SPACE) at++;
    this.at = at;
    return at < last && bytes[at + 1] !== 0x2f;
  }

  skip(markup: Markup): boolean {
    const { at } = this;
    const end = at + markup.length;
    if (end > this.end || view.getFloat64(at, true) !== markup.first) return false;
    if (view.getFloat64(end - 8, true) !== markup.last) return false;
    const { middle } = markup;
    for (let i = 0; i < middle.length; i++) if (view.getFloat64(at + 8 + 8 * i, true) !== middle[i]) return false;
    this.at = end;
    return true;
  }

  /** Skips a space, a name of three or four letters and `=`, and gives the four bytes before that sign; else 0. */
  attribute(): number {
    const { at } = this;
    const equals = bytes[at + 4] === EQUALS ? at + 4 : at + 5;
    if (bytes[at] !== 0x20 || bytes[equals] !== EQUALS) return 0;
    this.at = equals + 1;
    const name = view.getInt32(equals - 4, true);
    return (name === TAG) === (equals === at + 4) ? name : 0;
  }

  /** Skips the `>` after a start tag's last value, and gives that value back if the sign is there. */
  closed(value: string | undefined): string | undefined {
    return bytes[this.at++] === GT ? value : undefined;
  }

  /** Skips a quoted attribute value, and tells whether it had exactly `width` bytes. */
  quoted(width: number): boolean {
    const { at } = this;
    const quote = bytes[at];
    this.at = at + width + 2;
    return (quote === QUOTE || quote === APOSTROPHE) && bytes[at + width + 1] === quote;
  }

  character(): string | undefined {
    return this.quoted(1) ? IN_ATTRIBUTE[bytes[this.at - 2] as number] : undefined;
  }

  tag(): string | undefined {
    const { at } = this;
    if (!this.quoted(3)) return undefined;
    for (let i = at + 1; i < at + 4; i++) if (IN_ATTRIBUTE[bytes[i] as number] === undefined) return undefined;
    return tagAt(bytes, at + 1);
  }

  /** Reads the text between the end of a start tag and the given end tag. */
  content(end: Markup): string | undefined {
    const start = this.at;
    let at = start;
    let kinds = 0;
    for (const length = this.end; at < length; at++) {
      const byte = bytes[at] as number;
      if (byte === LT) break;
      kinds |= KINDS[byte] as number;
    }
    this.at = at;
    if (kinds & UNUSUAL || !this.skip(end)) return undefined;
    const text = kinds & WIDE ? bytes.toString(undefined, start, at) : this.latin1.slice(start, at);
    // Bytes that are not UTF-8 have become U+FFFD, and XML forbids the two characters after that.
    if (kinds & WIDE && /[\ufffd-\uffff]/.test(text)) return undefined;
    return kinds & ENTITY ? unescaped(text) : text;
  }
}

function unescaped(text: string): string | undefined {
  if (text.includes(']]>')) return undefined;
  let plain = '';
  let end = 0;
  for (let at = text.indexOf('&'); at >= 0; at = text.indexOf('&', end)) {
    const entity = ENTITIES.find(({ written }) => text.startsWith(written, at));
    if (entity === undefined) return undefined;
    plain += text.slice(end, at) + entity.character;
    end = at + entity.written.length;
  }
  return plain + text.slice(end);
}
