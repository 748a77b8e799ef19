import type { Message, Position } from '../work.ts';
import { element } from './dom.ts';

/** Longer text is shown without colours, because drawing each line would slow the typing. */
const MAX_LINES = 3000;
const MAX_CHARACTERS = 200_000;
const MAX_LINE = 2000;

/** The name of each group is a class in playground.css. */
const PATTERNS = {
  fix: /(?<aside>(?<=^|\s)#.*)|(?<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|(?<word>^\s*(?:if|unless|elsif|else|end|do|doset|select|reject)\b)|(?<name>\b\w+(?=\())/g,
  mrk: /(?<name>^=\w{3})|(?<word>\$\w)/g,
  xml: /(?<aside><[^<>]*>)/g,
  json: /(?<name>"(?:\\.|[^"\\])*"(?=\s*:))|(?<plain>"(?:\\.|[^"\\])*")|(?<aside>[[\]{},])/g,
  turtle: /(?<text>"(?:\\.|[^"\\])*")|(?<plain><[^<>]*>)|(?<name>^ {2}\S+)/g,
};

type Syntax = keyof typeof PATTERNS | 'plain';

/** The editor is an ordinary text field, so that keys, undo and screen readers work. A copy behind it has the colours. */
export class Editor {
  readonly #field: HTMLTextAreaElement;
  readonly #copy: HTMLElement;
  readonly #syntaxOf: (text: string) => Syntax;
  #syntax: Syntax = 'plain';
  #lines: string[] = [];
  #marked: HTMLElement[] = [];

  constructor(field: HTMLTextAreaElement, syntaxOf: (text: string) => Syntax) {
    this.#field = field;
    this.#copy = field.previousElementSibling as HTMLElement;
    this.#syntaxOf = syntaxOf;
    field.addEventListener('input', () => this.draw());
  }

  draw(): void {
    const { value } = this.#field;
    const all = value.length > MAX_CHARACTERS ? undefined : value.split('\n');
    const lines = all && all.length <= MAX_LINES ? all : [];
    this.#field.parentElement?.classList.toggle('is-bare', lines.length === 0);
    const [old, syntax] = [this.#lines, this.#syntaxOf(value)];
    const most = syntax === this.#syntax ? Math.min(old.length, lines.length) : 0;
    let [head, tail] = [0, 0];
    while (head < most && old[head] === lines[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;

    const rows = [...this.#copy.children];
    for (const row of rows.slice(head, rows.length - tail)) row.remove();
    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(head, lines.length - tail))
      fresh.append(element('div', '', ...tinted(line, syntax)));
    this.#copy.insertBefore(fresh, rows[rows.length - tail] ?? null);
    this.#lines = lines;
    this.#syntax = syntax;
  }

  mark(messages: Message[]): void {
    for (const row of this.#marked.splice(0)) {
      row.className = '';
      row.replaceChildren(...tinted(row.textContent ?? '', this.#syntax));
    }
    const hasError = messages.some(({ kind }) => kind === 'error');
    this.#field.setAttribute('aria-invalid', String(hasError));
    for (const { kind, at } of messages) {
      const row = at && (this.#copy.children[Math.min(at.line, this.#lines.length) - 1] as HTMLElement | undefined);
      if (!at || !row || row.className === 'has-error') continue;
      row.className = `has-${kind}`;
      this.#marked.push(row);
      if (at.column === undefined) continue;
      const line = row.textContent ?? '';
      const start = offsetOf(line, at.column);
      const word = /^(?:[\p{L}\p{N}_]+|.)?/u.exec(line.slice(start))?.[0] ?? '';
      row.replaceChildren(
        ...tinted(line.slice(0, start), this.#syntax),
        element('mark', '', word),
        ...tinted(line.slice(start + word.length), this.#syntax),
      );
    }
  }

  goTo({ line, column = 1 }: Position): void {
    const lines = this.#field.value.split('\n', line);
    const last = lines.pop() ?? '';
    const offset = lines.reduce((sum, one) => sum + one.length + 1, offsetOf(last, column));
    this.#field.setSelectionRange(offset, offset);
    this.#field.focus();
    this.#copy.children[lines.length]?.scrollIntoView({ block: 'nearest' });
  }
}

function offsetOf(line: string, column: number): number {
  return [...line].slice(0, column - 1).join('').length;
}

export function syntaxOfRecords(text: string): Syntax {
  const first = /\S/.exec(text)?.[0] ?? '';
  return ({ '<': 'xml', '=': 'mrk', '{': 'json', '[': 'json' } as Record<string, Syntax>)[first] ?? 'plain';
}

/** Colours the syntax of one line. Nothing depends on the colours, so they may be wrong for unusual text. */
export function tinted(line: string, syntax: Syntax): (Node | string)[] {
  if (syntax === 'plain' || line.length > MAX_LINE) return [line];
  const parts: (Node | string)[] = [];
  let end = 0;
  for (const { 0: found, index, groups = {} } of line.matchAll(PATTERNS[syntax])) {
    const name = Object.keys(groups).find((group) => groups[group] !== undefined);
    parts.push(line.slice(end, index), element('span', `tint-${name}`, found));
    end = index + found.length;
  }
  return [...parts, line.slice(end)];
}
