// Writes an ordinary record as MARC-XML straight from the bytes of its JSON, three times as fast as parsing and writing it.
// The markup is learnt from `marcxmlWriter`, once for each kind of field, and any unusual record is left to that writer.
import { memoised } from '../../support/cache.ts';
import { UserError } from '../../support/errors.ts';
import { escapeXml } from '../../support/serialiser.ts';
import { marcxmlWriter } from './writer.ts';

/** Stands for a value in a record from which markup is learnt. */
const VALUE = '…';
/** In these patterns of JSON, ? is any plain character of ASCII. Each ends where a value begins. */
const [ID, FIELD, SUBFIELD] = ['{"_id":"', '["???","?","?","?","', ',"?","'];
const [QUOTE, BACKSLASH, ANY] = [0x22, 0x5c, 0x3f];
/** No byte of JSON gives more bytes of XML than this. */
const MAX_GROWTH = 8;

/** Marks the bytes that mean the same in JSON and XML. 0xEF begins the two characters beyond ASCII that XML forbids. */
const IS_PLAIN = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return Number(byte !== BACKSLASH && byte !== 0xef && escapeXml(character) === character);
});

const [RECORD_START, RECORD_END] = ['<record>\n', '</record>\n'].map((tag) => Buffer.from(tag)) as [Buffer, Buffer];

/** Gives the markup around the values of a field, unless the writer refuses the field. */
function markupOf(...field: string[]): Buffer[] {
  try {
    const element = marcxmlWriter.write({ record: [field] }).slice(RECORD_START.length, -RECORD_END.length);
    return element.split(VALUE).map((markup) => Buffer.from(markup));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** A key has the characters of a tag, two indicators and a first code, as the digits of a number in base 128. */
const aroundField = memoised((key: number) => {
  const text = String.fromCharCode(...[5, 4, 3, 2, 1, 0].map((digit) => Math.floor(key / 128 ** digit) % 128));
  const [start, end] = markupOf(text.slice(0, 3), ...text.slice(3), VALUE);
  // A field that begins with _ may be written otherwise when it has further subfields.
  return { start, end, mayGoOn: !text.endsWith('_') };
});

const beforeSubfield = memoised(
  (code: number) => markupOf('500', ' ', ' ', 'a', VALUE, String.fromCharCode(code), VALUE)[1] as Buffer,
);

let output = Buffer.alloc(0);

/** Gives the same bytes as `marcxmlWriter`, or nothing if the record is unusual. The next call overwrites them. */
export function quickMarcxml(json: Buffer): Buffer | undefined {
  if (output.length < MAX_GROWTH * json.length) output = Buffer.allocUnsafe(2 * MAX_GROWTH * json.length);
  return new Copier(json, output).record();
}

class Copier {
  readonly #json: Buffer;
  readonly #xml: Buffer;
  #read = 0;
  #written = 0;

  constructor(json: Buffer, xml: Buffer) {
    this.#json = json;
    this.#xml = xml;
  }

  record(): Buffer | undefined {
    if (!this.#has(ID) || !this.#value() || !this.#has(',"record":[')) return undefined;
    // The id is not part of the XML.
    this.#written = 0;
    this.#put(RECORD_START);
    do if (!this.#field()) return undefined;
    while (this.#has(','));
    this.#put(RECORD_END);
    return this.#has(']}') ? this.#xml.subarray(0, this.#written) : undefined;
  }

  #field(): boolean {
    const key = this.#take(FIELD);
    if (key === undefined) return false;
    const { start, end, mayGoOn } = aroundField(key);
    if (!start || !end) return false;
    this.#put(start);
    while (this.#value()) {
      if (this.#has(']')) {
        this.#put(end);
        return true;
      }
      const code = this.#take(SUBFIELD);
      if (code === undefined || !mayGoOn) return false;
      this.#put(beforeSubfield(code));
    }
    return false;
  }

  #has(text: string): boolean {
    return this.#take(text) !== undefined;
  }

  /** Reads past a pattern, if it comes next, and gives its open characters as a number in base 128. */
  #take(pattern: string): number | undefined {
    let key = 0;
    for (let i = 0; i < pattern.length; i++) {
      const wanted = pattern.charCodeAt(i);
      const byte = this.#json[this.#read + i] as number;
      if (wanted === ANY && byte < 128 && IS_PLAIN[byte]) key = key * 128 + byte;
      else if (byte !== wanted) return undefined;
    }
    this.#read += pattern.length;
    return key;
  }

  /** Copies the rest of a string, and reads past its closing quote. Gives false if it has half a character. */
  #value(): boolean {
    const json = this.#json;
    const xml = this.#xml;
    let read = this.#read;
    let written = this.#written;
    for (let byte = json[read] as number; IS_PLAIN[byte]; byte = json[++read] as number) xml[written++] = byte;
    if (json[read] !== QUOTE) {
      const start = read;
      while (read < json.length && json[read] !== QUOTE) read += json[read] === BACKSLASH ? 2 : 1;
      const rest: string = JSON.parse(`"${json.toString('utf8', start, read + 1)}`);
      if (!rest.isWellFormed()) return false;
      written += xml.write(escapeXml(rest), written);
    }
    this.#read = read + 1;
    this.#written = written;
    return true;
  }

  #put(markup: Buffer): void {
    this.#xml.set(markup, this.#written);
    this.#written += markup.length;
  }
}
