import type { SaxesTagPlain } from 'saxes';
import { UserError } from '../../support/errors.ts';
import { cutShort, MAX_RECORD_BYTES, type RawRecord } from '../reader.ts';
import { Envelope } from '../xml/envelope.ts';

/** Parses what stands around MARC-XML records: a collection, or a reply from OAI-PMH, SRU or Alma's API. */
export class MarcEnvelope extends Envelope {
  #begun = false;
  #lengthSinceTag = 0;
  #records = 0;
  /** The first element that stood where a MARC record should. */
  #notMarc: string | undefined;

  constructor() {
    // Files that were joined with `cat` have several roots.
    super({ fragment: true });
  }

  write(text: string, line: number): void {
    this.skippedLines = line - this.parser.line;
    this.#lengthSinceTag += text.length;
    this.parser.write(text);
    if (this.#lengthSinceTag > MAX_RECORD_BYTES) this.fail('the text between two tags is longer than a record may be');
  }

  /** Adds a record that stood at this point of the envelope. It carries its own deletion, so it needs no notice. */
  record(raw: RawRecord): void {
    this.#begun = true;
    this.#records++;
    this.#lengthSinceTag = 0;
    this.needsNotice = false;
    this.rawRecords.push(Object.assign(raw, this.header));
  }

  /** Whether white space at this point means nothing, so that the splitter need not write it. */
  get betweenRecords(): boolean {
    return this.open.at(-1) === 'collection' && this.#lengthSinceTag === 0;
  }

  end(): void {
    this.checkAllClosed();
    if (!this.#begun) throw cutShort('it ends before its first element');
    this.parser.close();
    if (this.#notMarc && this.#records === 0) {
      throw new UserError(`it holds <${this.#notMarc}> elements and no MARC-XML <record>.`);
    }
  }

  protected override opened(name: string, tag: SaxesTagPlain): void {
    super.opened(name, tag);
    this.#begun = true;
    this.#lengthSinceTag = 0;
    const parent = this.open.at(-2) ?? '';
    const isContent = parent === 'collection' || (name !== 'collection' && /^(metadata|recordData)$/.test(parent));
    if (isContent && name !== 'record' && name !== 'bib') this.#notMarc ??= tag.name;
  }

  protected read(text: string): void {
    if (this.open.length === 0 && text.trim()) this.fail('there is text outside the XML');
    if (this.open.at(-1) !== 'collection') this.text += text;
  }

  protected override closed(name: string, text: string): void {
    super.closed(name, text);
    this.#lengthSinceTag = 0;
    if (name === 'suppress_from_publishing' && text === 'true') this.header.deleted = true;
    // With SRU's "string" packing, the record is escaped text.
    if (name === 'recordData' && text.startsWith('<')) this.record({ bytes: Buffer.from(text), line: this.line });
    if (name === 'message' && this.open.at(-2) === 'diagnostic' && this.#records === 0) {
      this.fail(`this is an SRU error, not a list of records: ${text}`);
    }
  }
}
