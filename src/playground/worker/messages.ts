import { FixError } from '../../fix/errors.ts';
import type { RawRecord } from '../../formats/reader.ts';
import { quoted } from '../../pipeline/report.ts';
import { messageOf, type Warn } from '../../support/errors.ts';
import type { Message, Pane, Position } from '../work.ts';

/** Blank nodes are named after their file. This name gives the same ones as piping the text into the command. */
export const INPUT_NAME = 'standard input';

const MAX_OF_A_KIND = 100;
const MAX_LENGTH = 2000;
const OWN_PLACE = /^Fix script, line (\d+), column (\d+): /;
const CALLED_FROM = /called from Fix script, line (\d+), column (\d+)/;
const QUOTED_LINE = /\n.*\n *\^/;
/** This matches the place in a browser's error about JSON, which counts from the start of the record. */
const IN_JSON =
  / (?:in JSON )?at (?:position \d+ \(line (\d+) column (\d+)\)|line (\d+) column (\d+) of the JSON data)/;
const IN_FILE = /\b(?:at|^) ?line (\d+)/;

/** Gathers what the command would write to standard error, and finds each message its pane and line. */
export class Messages {
  readonly list: Message[] = [];
  /** The pane that new warnings and errors belong to. */
  #pane: Pane = 'records';
  #record: { number: number; line: number | undefined } | undefined;
  readonly #counts = new Map<Message['kind'], number>();

  readonly warn: Warn = (kind, example) => {
    const at = this.#record ? undefined : placeIn(example);
    const shown = this.#record ? quoted(example) : example.replace(OWN_PLACE, '');
    this.add({ pane: this.#pane, kind: 'warning', text: `${capitalised(kind)}: ${shown}`, at });
  };

  readonly log = (text: string): void => this.add({ pane: 'result', kind: 'log', text });

  add(message: Message): void {
    const count = (this.#counts.get(message.kind) ?? 0) + 1;
    this.#counts.set(message.kind, count);
    if (count <= MAX_OF_A_KIND) {
      const text = message.text.length > MAX_LENGTH ? `${message.text.slice(0, MAX_LENGTH)}…` : message.text;
      this.list.push({ ...message, text, record: this.#record?.number });
    } else if (count === MAX_OF_A_KIND + 1) {
      this.list.push({ pane: message.pane, kind: message.kind, text: `Only the first ${MAX_OF_A_KIND} are shown.` });
    }
  }

  /** Runs `work`. If it throws, the error becomes a message and the result is undefined. */
  async attempt<Result>(pane: Pane, work: () => Result | Promise<Result>): Promise<Result | undefined> {
    this.#pane = pane;
    try {
      return await work();
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  /** Runs `work` on each record. An error becomes a message, and the other records go on. */
  forEach<Item extends { raw: RawRecord }>(items: Item[], work: (item: Item, number: number) => void): void {
    for (const [index, item] of items.entries()) {
      this.#record = { number: index + 1, line: item.raw.line };
      try {
        work(item, index + 1);
      } catch (error) {
        this.#fail(error);
      }
    }
    this.#record = undefined;
  }

  #fail(error: unknown): void {
    const text = messageOf(error);
    if (error instanceof FixError) this.add({ pane: 'script', kind: 'error', ...inScript(error) });
    else if (this.#pane === 'records')
      this.add({ pane: 'records', kind: 'error', ...inRecords(text, this.#record?.line) });
    else this.add({ pane: this.#pane, kind: 'error', text: sentence(text) });
  }
}

type Placed = Pick<Message, 'text' | 'at'>;

function inScript({ file, line, column, message }: FixError): Placed {
  // The editor shows the line, so the message need not. An error in an included file keeps its place and its quotation.
  if (file !== undefined) return { text: message, at: placeIn(message, CALLED_FROM) };
  const text = OWN_PLACE.test(message) ? message.replace(OWN_PLACE, '').replace(QUOTED_LINE, '') : message;
  return { text, at: { line, column } };
}

function inRecords(message: string, start: number | undefined): Placed {
  const text = sentence(message.replace(`${INPUT_NAME}: `, '').replace(IN_JSON, ''));
  const [line, column] = IN_JSON.exec(message)?.slice(1).filter(Boolean).map(Number) ?? [];
  // A record may begin in the middle of a line, so a column in its first line would be wrong.
  if (line && start) return { text, at: { line: start + line - 1, column: line > 1 ? column : undefined } };
  const named = Number(IN_FILE.exec(message)?.[1]) || start;
  return { text, at: named ? { line: named } : undefined };
}

function placeIn(text: string, pattern: RegExp = OWN_PLACE): Position | undefined {
  const [, line, column] = pattern.exec(text) ?? [];
  return line ? { line: Number(line), column: Number(column) } : undefined;
}

/** Makes a sentence of one of the command's messages, which are written to follow a file's name. */
function sentence(text: string): string {
  return capitalised(text) + (/[.?]$/.test(text) ? '' : '.');
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
