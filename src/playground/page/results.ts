import type { Answer, Message, Position, Target } from '../work.ts';
import { byId, element } from './dom.ts';
import { tinted } from './editor.ts';
import { filled, type Words } from './words.ts';

/** Showing more of the result would slow the typing. A download has all of it. */
const SHOWN_CHARACTERS = 60_000;

export function showResult({ result }: Answer, to: Target, words: Words): void {
  // The last good result stays while a statement is half typed.
  byId('result').classList.toggle('is-stale', !result);
  byId<HTMLButtonElement>('save-result').disabled = !result?.text;
  if (!result) {
    byId('tally').textContent = words.notRun;
    return;
  }
  const { prefixes, text, read } = result;
  const tally = read === 0 ? words.noRecords : filled(words.converted, result);
  byId('tally').textContent = text.length > SHOWN_CHARACTERS ? `${tally} ${words.cut}` : tally;
  byId('prefixes').textContent = prefixes;
  (byId('prefixes').parentElement as HTMLElement).hidden = prefixes === '';
  const shown = document.createDocumentFragment();
  for (const line of text.slice(0, SHOWN_CHARACTERS).trim().split('\n')) {
    const row = element('div', '', ...tinted(line, to));
    // A long line wraps under its own beginning.
    row.style.setProperty('--indent', `${Math.min(line.search(/[^ ]|$/), 16) + 2}ch`);
    shown.append(row);
  }
  byId('output').replaceChildren(shown);
}

/** Shows the messages. `goTo` puts the caret at a message's place. */
export function showMessages(
  list: HTMLElement,
  messages: Message[],
  words: Words,
  goTo?: (at: Position) => void,
): void {
  // Unchanged messages are not drawn again, because a screen reader would repeat them.
  const state = JSON.stringify(messages);
  if (shownIn.get(list) === state) return;
  shownIn.set(list, state);
  const errorsFirst = messages.toSorted((a, b) => Number(b.kind === 'error') - Number(a.kind === 'error'));
  const items = errorsFirst.map(({ kind, text, at, record }) => {
    const head = element('p', 'details', element('strong', '', words.kinds[kind]));
    if (record) head.append(element('span', '', filled(words.record, { record })));
    if (at && goTo) {
      const place = element('button', 'link', filled(at.column ? words.lineAndColumn : words.line, at));
      place.addEventListener('click', () => goTo(at));
      head.append(place);
    }
    const body = element('p', text.includes('\n') || kind === 'log' ? 'said as-typed' : 'said', text);
    if (text !== words.tooSlow && text !== words.failed) body.lang = 'en';
    return element('div', `message is-${kind}`, head, ...(text ? [body] : []));
  });
  list.replaceChildren(...items);
  list.tabIndex = items.length > 0 ? 0 : -1;
}

const shownIn = new Map<HTMLElement, string>();
