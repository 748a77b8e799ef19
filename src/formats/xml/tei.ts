// Reads a play in TEI. Its acts, scenes and speeches become a list in reading order, which Fix can loop over.

import type { DataRecord } from '../../support/record.ts';
import { namesIn, xmlFormat } from './any.ts';
import { childrenOf, descendantsOf, type Element, elementsAt, type Flow, namePart, proseOf } from './element.ts';

const DIVISION = /^div[1-7]?$/;
/** Divisions of these types, or of none, are cited by number alone, as in 1.2.3. */
const NUMBERED = /^(act|scene|)$/;

const isTei = (head: Buffer): boolean => /^(TEI|teiCorpus)$/.test(namesIn(head)[0] ?? '');
export const teiReader = xmlFormat('TEI', isTei, { element: 'TEI', recordOf });

/** Picks the editor's preferred reading from the alternatives in a `choice` or an `app`. */
function readingIn(alternatives: Element): Element | undefined {
  return childrenOf(alternatives, /^(corr|expan|reg|lem)$/)[0] ?? childrenOf(alternatives, /^(?!note$|wit)/)[0];
}

const flow: Flow = (element, parent) => {
  const { name, attributes } = element;
  if (/^(speaker|note|fw|figure|del)$/.test(name)) return 'none';
  if (parent && /^(choice|app|rdgGrp)$/.test(parent.name) && element !== readingIn(parent)) return 'none';
  if (name === 'lb' && attributes.break === 'no') return undefined;
  if (name === 'stage') return 'aside';
  if (/^(l|lg|p|ab|lb|head|item)$/.test(name)) return 'line';
  return /^(forename|surname|nameLink)$/.test(name) ? 'word' : undefined;
};

const lineOf = (element: Element | undefined): string => proseOf(element, flow).replaceAll('\n', ' ');

function recordOf(tei: Element): DataRecord {
  const [header] = childrenOf(tei, 'teiHeader');
  const at = (path: string): Element[] => elementsAt(header, path);
  const characters = new Map(
    descendantsOf(tei, /^(person|personGrp|role)$/)
      .filter(({ attributes }) => attributes.id)
      .map((one) => [one.attributes.id as string, personOf(one)]),
  );
  const titles = at('fileDesc/titleStmt/title').map((one) => ({
    type: one.attributes.type ?? 'main',
    text: lineOf(one),
  }));
  const play = new Play(characters);
  const whole = { part: '/', label: titles[0]?.text ?? '[Untitled]' };
  const texts = [...childrenOf(tei, 'text'), ...elementsAt(tei, 'text/group/text')];
  // This collects the text that stands outside every division and speech.
  const outside: DataRecord = {};
  const children = play.read({ ...tei, children: texts.flatMap(stagedIn) }, whole, [], outside);
  const dated = [
    ...descendantsOf(childrenOf(tei, 'standOff')[0], /^event$/),
    ...descendantsOf(at('fileDesc/sourceDesc')[0], /^date$/),
  ];
  return {
    _id: tei.attributes.id ?? (lineOf(at('fileDesc/publicationStmt/idno')[0]) || null),
    _format: 'tei',
    header: {
      titles,
      authors: at('fileDesc/titleStmt/author').map(personOf),
      editors: at('fileDesc/titleStmt/editor').map(personOf),
      publishers: at('fileDesc/publicationStmt/publisher').map(lineOf),
      licences: at('fileDesc/publicationStmt/availability/licence').map((one) => ({
        ...one.attributes,
        text: lineOf(one),
      })),
      notes: at('fileDesc/notesStmt/note').map(lineOf),
      settings: texts.flatMap((text) => elementsAt(text, 'front/set')).map(lineOf),
      keywords: at('profileDesc/textClass/keywords/term').map(lineOf),
      dates: dated.map((one) => ({ ...one.attributes, text: lineOf(one) })),
      language:
        tei.attributes.lang ??
        childrenOf(tei, 'text')[0]?.attributes.lang ??
        at('profileDesc/langUsage/language')[0]?.attributes.ident ??
        null,
      characters: [...characters.values()],
    },
    text: outside.text ?? null,
    children,
    passages: play.passages,
  };
}

/** The body, with the prologues and epilogues that TEI puts before and after it. Prefaces are no part of the play. */
function stagedIn(text: Element): Element[] {
  return childrenOf(text, /^(front|body|back)$/).flatMap((section) =>
    childrenOf(section).flatMap((one) => {
      const isFrame = /^(prologue|epilogue)$/.test(one.name);
      const type = isFrame ? one.name : one.attributes.type?.toLowerCase();
      if (section.name === 'body' && !isFrame) return one;
      const isStaged = /^(prologue|epilogue)$/.test(type ?? '') || descendantsOf(one, /^sp$/).length > 0;
      if (!isStaged) return [];
      // The division gets a type that is not cited by number alone, so that it does not take the first act's number.
      const own = type && !NUMBERED.test(type) ? type : section.name;
      return { ...one, name: 'div', attributes: { ...one.attributes, type: own } };
    }),
  );
}

/** Lists the children, with groups of speeches such as songs opened. A group's heading becomes a stage direction. */
function contentsOf(element: Element): Element[] {
  return childrenOf(element).flatMap((one) =>
    one.name === 'spGrp'
      ? contentsOf(one).map((inner) => (inner.name === 'head' ? { ...inner, name: 'stage' } : inner))
      : one,
  );
}

function personOf(person: Element): DataRecord {
  const [name = person] = childrenOf(person, /^(persName|name)$/);
  const [surname, forenames] = ['surname', 'forename'].map((part) => childrenOf(name, part).map(lineOf).join(' '));
  const plain = proseOf(name, (one, parent) => (one.name === 'idno' ? 'none' : flow(one, parent))).replace(/[,.]$/, '');
  const numbers = childrenOf(person, 'idno').map((one) => [one.attributes.type?.toLowerCase() ?? 'other', lineOf(one)]);
  const { ref, sameAs, ana, role } = { ...person.attributes, ...name.attributes } as Record<string, string | undefined>;
  return {
    name: surname ? [surname, forenames].filter(Boolean).join(', ') : plain,
    role: role ?? null,
    // The DraCor corpora put a character's Wikidata link in the attribute `ana`.
    ref: ref ?? sameAs ?? (ana?.includes('wikidata.org/entity/') ? ana : null),
    idno: Object.fromEntries(numbers),
  };
}

class Play {
  readonly passages: DataRecord[] = [];
  readonly #characters: Map<string, DataRecord>;
  readonly #names = new Set<string>();

  constructor(characters: Map<string, DataRecord>) {
    this.#characters = characters;
  }

  /** Lists the passages within an element, and gives the links to its own. `place` is as in ['1', '2']. */
  read(element: Element, parent: DataRecord, place: string[], container: DataRecord): DataRecord[] {
    const contents = contentsOf(element);
    const hasDivisions = contents.some(({ name }) => DIVISION.test(name));
    const counts = new Map<string, number>();
    const links: DataRecord[] = [];
    let between: string[] = [];
    let latest = container;
    for (const child of contents) {
      const isSpeech = child.name === 'sp';
      if (!isSpeech && !DIVISION.test(child.name)) {
        if (child.name !== 'head' && flow(child) !== 'none') between.push(proseOf(child, flow));
        continue;
      }
      const kind = isSpeech ? 'speech' : (child.attributes.type?.toLowerCase() ?? '');
      const series = (isSpeech ? !hasDivisions : NUMBERED.test(kind)) ? '' : kind;
      counts.set(series, (counts.get(series) ?? 0) + 1);
      const number = !isSpeech && /^\d+$/.test(child.attributes.n ?? '') ? child.attributes.n : counts.get(series);
      const own = [...place, `${series}${number}`];
      const part = namePart(child, own.join('/'), this.#names);
      const passage: DataRecord = { _part: part, kind, citation: own.join('.'), position: links.length + 1, parent };
      this.passages.push(passage);
      // Stage directions and other text before a speech are kept with that speech.
      if (isSpeech) Object.assign(passage, this.#speech(child), { before: between.filter(Boolean) });
      else addText(latest, between, latest !== container);
      const link = { part };
      if (!isSpeech) {
        passage.heading = childrenOf(child, 'head').map(lineOf).join(' ') || null;
        passage.children = this.read(child, link, own, passage);
      }
      links.push(link);
      between = [];
      latest = isSpeech ? passage : container;
    }
    addText(latest, between, latest !== container);
    return links;
  }

  #speech(speech: Element): DataRecord {
    const ids = speech.attributes.who?.split(/\s+/).filter(Boolean) ?? [];
    const known = ids.flatMap((id) => this.#characters.get(id.replace(/^#/, '')) ?? []);
    const [label] = childrenOf(speech, 'speaker');
    const directions = descendantsOf(label, /^stage$/);
    const name = proseOf(label, (one, parent) => (one.name === 'stage' ? 'none' : flow(one, parent)));
    const printed = name.replaceAll('\n', ' ').replace(/ ?[.:]$/, '');
    const speakers = known.length > 0 ? known : printed ? [{ name: printed }] : [];
    return { speakers, text: proseOf({ ...speech, children: [...directions, ...speech.children] }, flow) };
  }
}

/** Adds unspoken text to a passage: in brackets after a speech, and as it is to a division. */
function addText(passage: DataRecord, lines: string[], isSpeech: boolean): void {
  const added = lines.filter(Boolean).map((line) => (isSpeech ? `[${line}]` : line));
  if (added.length > 0) passage.text = [passage.text, ...added].filter(Boolean).join('\n');
}
