// Says what the parts of a finding aid or a play are recognised by. It reads the source record, so that a change of
// script renames nothing. The catalogue stores the digests, so a change to what goes into them needs a migration.
import { hash } from 'node:crypto';
import type { OutlinedPart, Traits } from '../../ark/parts.ts';
import { type DataRecord, isObject, type Value } from '../../support/record.ts';

/** Text that is shorter than this, such as "Yes, my lord", is too common to identify a speech. */
const DISTINCTIVE_LENGTH = 20;
/** The reader adds this suffix to a name that the document has twice. */
const REPEAT = /~\d+$/;

interface Node {
  part: DataRecord;
  name: string;
  parent: string;
  children: Node[];
  /** Its position and those of its ancestors, as in 2/14. */
  place: string;
  before?: Node;
  after?: Node;
  /** `own` is the digest of the part's own content, and `all` covers its descendants too. */
  own: string;
  all: string;
  descendants: number;
}

/** Lists the parts of an EAD or TEI record. In any other format, the script gives each part a lasting name. */
export function outlineOf({ _format, components, passages }: DataRecord): OutlinedPart[] | undefined {
  if (_format !== 'ead' && _format !== 'tei') return undefined;
  const isPlay = _format === 'tei';
  const nodes = treeOf(objectsIn(isPlay ? passages : components), isPlay ? contentOfPassage : ({ unit }) => unit);
  const repeated = new Set(nodes.filter(({ name }) => REPEAT.test(name)).map(({ name }) => name.replace(REPEAT, '')));
  return nodes.map((node) => {
    const { name, parent, part, place } = node;
    const isPlace = isPlay ? name.replaceAll('/', '.') === part.citation : name === place;
    const id = isPlace || repeated.has(name.replace(REPEAT, '')) ? undefined : name;
    const traitsOf = !isPlay ? traitsOfComponent : part.kind === 'speech' ? traitsOfSpeech : traitsOfDivision;
    return { name, parent, id, ...traitsOf(node) };
  });
}

function treeOf(parts: DataRecord[], contentOf: (part: DataRecord) => unknown): Node[] {
  const byName = new Map<unknown, Node>();
  const top: Node[] = [];
  const nodes = parts.map((part) => {
    const above = byName.get(isObject(part.parent) && part.parent.part);
    const siblings = above?.children ?? top;
    const node: Node = {
      part,
      name: String(part._part),
      parent: above?.name ?? '',
      children: [],
      place: `${above ? `${above.place}/` : ''}${part.position}`,
      before: siblings.at(-1),
      own: keyOf(contentOf(part)),
      all: '',
      descendants: 0,
    };
    if (node.before) node.before.after = node;
    siblings.push(node);
    byName.set(node.name, node);
    return node;
  });
  for (const node of nodes.toReversed()) {
    node.descendants = node.children.reduce((sum, { descendants }) => sum + descendants + 1, 0);
    node.all = node.descendants > 0 ? keyOf(node.own, keyOfChildren(node)) : node.own;
  }
  return nodes;
}

function traitsOfComponent(node: Node): Traits {
  const unit = isObject(node.part.unit) ? node.part.unit : {};
  const [number, title, dates, containers] = [unit.unitid, unit.unittitle, unit.unitdate, unit.container].map((list) =>
    objectsIn(list)
      .flatMap(({ text }) => text || [])
      .join('\n'),
  );
  const isInFolder = containers?.includes('\n');
  return {
    anywhere: number
      ? keyOf(number, title)
      : title && dates && containers
        ? keyOf(title, dates, containers)
        : undefined,
    keys: [
      node.all,
      node.own,
      // The title goes before the number, since archives renumber their units when they insert one.
      title || dates ? keyOf(title, dates) : null,
      title && containers ? keyOf(title, containers) : null,
      number ? keyOf(number) : null,
      dates && isInFolder ? keyOf(dates, containers) : null,
      node.descendants > 1 ? keyOfChildren(node) : null,
    ],
    hints: [title || dates, number].flatMap((text) => (text ? keyOf(text) : [])),
  };
}

function contentOfPassage({ kind, heading, speakers, text }: DataRecord): unknown {
  return [kind, heading, objectsIn(speakers).map(({ name }) => name), linesOf(text)];
}

function traitsOfSpeech({ part, own, before, after }: Node): Traits {
  const lines = linesOf(part.text);
  const speakers = objectsIn(part.speakers).map(({ name }) => name);
  const byLine = (line: string = ''): string | null => (isDistinctive(line) ? keyOf(speakers, line) : null);
  return {
    anywhere: isDistinctive(lines.join()) ? own : undefined,
    keys: [
      own,
      keyOf(lines),
      byLine(lines[0]),
      byLine(lines.at(-1)),
      before || after ? keyOf(speakers, before?.own, after?.own) : null,
    ],
    hints: hintsIn(lines),
  };
}

/** Gives an act's or scene's traits. Its heading is the last key, as an insertion often changes the number in it. */
function traitsOfDivision(node: Node): Traits {
  const { part, children } = node;
  const byLeaf = (end: 0 | -1): string | null => {
    let leaf = children.at(end);
    while (leaf?.children.length) leaf = leaf.children.at(end);
    return leaf ? keyOf(part.kind, leaf.own) : null;
  };
  return {
    keys: [node.all, children.length > 0 ? keyOfChildren(node) : null, byLeaf(0), byLeaf(-1), node.own],
    hints: hintsIn(linesOf(part.text)),
  };
}

/** Gives a speech's lines without stage directions, which the reader attaches to whichever speech is nearest. */
function linesOf(text: Value | undefined): string[] {
  return typeof text === 'string' ? text.split('\n').filter((line) => !/^\[[^\]]*\]$/.test(line)) : [];
}

function hintsIn(lines: string[]): string[] {
  const sentences = lines.flatMap((line) => line.split(/[.!?](?: |$)/)).filter(isDistinctive);
  return (sentences.length > 0 ? sentences : lines).map((text) => keyOf(text));
}

function isDistinctive(text: string): boolean {
  return text.length >= DISTINCTIVE_LENGTH;
}

function keyOfChildren({ children }: Node): string {
  return keyOf(children.map(({ all }) => all));
}

function keyOf(...values: unknown[]): string {
  return hash('sha256', JSON.stringify(values).normalize(), 'base64url').slice(0, 11);
}

function objectsIn(list: Value | undefined): DataRecord[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
