import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { UserError } from '../../support/errors.ts';
import { cutShort, type RawRecord } from '../reader.ts';
import { localName, MAX_DEPTH, xmlErrorText } from './syntax.ts';

/**
 * Parses the envelope, which is the XML around a file's records. It refuses broken XML and OAI-PMH errors, and reads
 * the OAI-PMH header of each record. A subclass finds the records, and passes on the tags that belong to the envelope.
 */
export abstract class Envelope {
  /** The records and deletion notices found so far. The splitter takes them out. */
  readonly rawRecords: RawRecord[] = [];
  protected readonly parser: SaxesParser<{ fragment: boolean; xmlns: false }>;
  /** The local names of the open elements, from the root inwards. */
  protected readonly open: string[] = [];
  /** A subclass collects here the envelope's text since the last tag. */
  protected text = '';
  /** What the envelope says about the current record. */
  protected header: Pick<RawRecord, 'oaiIdentifier' | 'deleted'> = {};
  /** Whether the current record, if it is marked deleted, gives a deletion notice. */
  protected needsNotice = true;
  /** The number of lines in the file that the parser was not given. */
  protected skippedLines = 0;
  #oaiError: string | undefined;

  /** A `fragment` may have more than one root element. */
  constructor({ fragment }: { fragment: boolean }) {
    this.parser = new SaxesParser({ fragment, xmlns: false });
    this.parser.on('opentag', (tag) => {
      const name = localName(tag.name);
      if (this.open.push(name) > MAX_DEPTH) this.fail(`elements are nested deeper than the limit of ${MAX_DEPTH}`);
      this.text = '';
      this.opened(name, tag);
    });
    this.parser.on('closetag', () => {
      this.closed(this.open.at(-1) as string, this.text.trim());
      this.text = '';
      this.open.pop();
    });
    for (const event of ['text', 'cdata'] as const) this.parser.on(event, (text) => this.read(text));
    this.parser.on('error', (error) => this.fail(`the XML is not well-formed: ${xmlErrorText(error)}`));
  }

  protected abstract read(text: string): void;

  protected opened(name: string, { attributes }: SaxesTagPlain): void {
    if (isWrapper(name)) [this.header, this.needsNotice] = [{}, true];
    else if (name === 'header' && attributes.status === 'deleted') this.header.deleted = true;
    else if (name === 'error' && this.open.at(-2) === 'OAI-PMH') this.#oaiError = attributes.code;
  }

  protected closed(name: string, text: string): void {
    if (name === 'identifier' && this.open.at(-2) === 'header') {
      this.header.oaiIdentifier = text;
    } else if (isWrapper(name)) {
      const { line, header } = this;
      if (header.deleted && this.needsNotice) this.rawRecords.push({ bytes: new Uint8Array(), line, ...header });
      this.header = {};
    } else if (name === 'error' && this.#oaiError && this.#oaiError !== 'noRecordsMatch') {
      this.fail(`this is the OAI-PMH error "${this.#oaiError}", not a list of records: ${text}`);
    }
  }

  protected checkAllClosed(): void {
    if (this.open[0]) throw cutShort(`<${this.open[0]}> is never closed`);
  }

  protected get line(): number {
    return this.parser.line + this.skippedLines;
  }

  protected fail(reason: string): never {
    throw new UserError(`at line ${this.line}, ${reason.replace(/[.: ]+$/, '')}.`);
  }
}

/** OAI-PMH and SRU wrap each record in a `<record>` of their own, and Alma's API in a `<bib>`. */
function isWrapper(name: string): boolean {
  return name === 'record' || name === 'bib';
}
