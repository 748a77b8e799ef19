import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { UserError } from '../../support/errors.ts';
import { cutShort, MAX_RECORD_BYTES, type RawRecord } from '../reader.ts';
import { localName, xmlComplaint } from './xml.ts';

const MAX_DEPTH = 100;

/**
 * Follows what stands around the records: a collection, or a reply from OAI-PMH, SRU or Alma's API.
 * It checks that this is whole, and notes what it says about each record.
 */
export class Envelope {
  // As a fragment, so that files joined with `cat` are read too.
  readonly #parser = new SaxesParser({ fragment: true, xmlns: false } as const);
  readonly #open: string[] = [];
  readonly #emit: (raw: RawRecord) => void;
  #about: Pick<RawRecord, 'oaiIdentifier' | 'deleted'> = {};
  #begun = false;
  #text = '';
  #sinceTag = 0;
  #lineShift = 0;
  #records = 0;
  #recordsAtWrapper = 0;
  #stranger: string | undefined;
  #oaiError: string | undefined;

  constructor(emit: (raw: RawRecord) => void) {
    this.#emit = emit;
    this.#parser.on('opentag', (tag) => this.#opened(tag));
    this.#parser.on('closetag', () => this.#closed());
    this.#parser.on('text', (text) => this.#read(text));
    this.#parser.on('cdata', (text) => this.#read(text));
    this.#parser.on('error', (error) => this.#fail(`the XML is not well-formed: ${xmlComplaint(error)}`));
  }

  write(text: string, line: number): void {
    this.#lineShift = line - this.#parser.line;
    this.#sinceTag += text.length;
    this.#parser.write(text);
    if (this.#sinceTag > MAX_RECORD_BYTES) this.#fail('the text between two tags is longer than a record may be');
  }

  /** Passes on a record that stood at this point. */
  record(raw: RawRecord): void {
    this.#begun = true;
    this.#records++;
    this.#sinceTag = 0;
    this.#emit(Object.assign(raw, this.#about));
  }

  /** Whether white space here means nothing, and so need not be written. */
  get betweenRecords(): boolean {
    return this.#open.at(-1) === 'collection' && this.#sinceTag === 0;
  }

  end(): void {
    const unclosed = this.#open[0];
    if (unclosed) throw cutShort(`<${unclosed}> is never closed`);
    if (!this.#begun) throw cutShort('it ends before its first element');
    this.#parser.close();
    if (this.#stranger && this.#records === 0) {
      throw new UserError(`it holds <${this.#stranger}> elements and no MARC-XML <record>.`);
    }
  }

  #opened(tag: SaxesTagPlain): void {
    this.#begun = true;
    const name = localName(tag.name);
    const parent = this.#open.at(-1);
    if (this.#open.push(name) > MAX_DEPTH) this.#fail(`elements are nested deeper than the limit of ${MAX_DEPTH}`);
    this.#text = '';
    this.#sinceTag = 0;
    if (name === 'record' || name === 'bib') {
      this.#about = {};
      this.#recordsAtWrapper = this.#records;
    } else if (name === 'header' && tag.attributes.status === 'deleted') {
      this.#about.deleted = true;
    } else if (name === 'error' && parent === 'OAI-PMH') {
      this.#oaiError = tag.attributes.code;
    } else if (parent === 'collection' || (name !== 'collection' && /^(metadata|recordData)$/.test(parent ?? ''))) {
      this.#stranger ??= tag.name;
    }
  }

  #read(text: string): void {
    if (this.#open.length === 0 && text.trim()) this.#fail('there is text outside the XML');
    if (this.#open.at(-1) !== 'collection') this.#text += text;
  }

  #closed(): void {
    const name = this.#open.pop();
    const parent = this.#open.at(-1);
    const text = this.#text.trim();
    this.#text = '';
    this.#sinceTag = 0;
    if (name === 'identifier' && parent === 'header') {
      this.#about.oaiIdentifier = text;
    } else if (name === 'suppress_from_publishing' && text === 'true') {
      this.#about.deleted = true;
    } else if (name === 'recordData' && text.startsWith('<')) {
      // SRU's "string" packing: the record is escaped text.
      this.record({ bytes: Buffer.from(text), line: this.#line });
    } else if (name === 'record' || name === 'bib') {
      if (this.#about.deleted && this.#records === this.#recordsAtWrapper) {
        this.#emit({ bytes: new Uint8Array(), line: this.#line, ...this.#about });
      }
      this.#about = {};
    } else if (name === 'error' && this.#oaiError && this.#oaiError !== 'noRecordsMatch') {
      this.#fail(`this is the OAI-PMH error "${this.#oaiError}", not a list of records: ${text}`);
    } else if (name === 'message' && parent === 'diagnostic' && this.#records === 0) {
      this.#fail(`this is an SRU error, not a list of records: ${text}`);
    }
  }

  get #line(): number {
    return this.#parser.line + this.#lineShift;
  }

  #fail(reason: string): never {
    throw new UserError(`at line ${this.#line}, ${reason.replace(/[.: ]+$/, '')}.`);
  }
}
