// A source record may yield further records, such as the scenes of a play. They come, change and go with it.

/** This character separates the source record's identifier from the part's name in a part's local identifier. */
export const PART = '›';
/** This character sorts just after `PART`, so that a record's parts form one range in an index. */
const AFTER_PART = '※';

export function partId(whole: string, name: string): string {
  return whole + PART + name;
}

/** Gives the local identifier of a part's source record, and any other local identifier unchanged. */
export function wholeOf(localId: string): string {
  return localId.split(PART, 1)[0] as string;
}

/** The identifier that a script gives a record, and the one that it has in the register. */
export interface WholeName {
  proposed: string;
  iri: string;
}

/** Moves a part's IRI under the registered identifier of its source record, which may differ from the script's. */
export function iriWithin(whole: WholeName | undefined, proposed: string): string {
  return whole && proposed.startsWith(`${whole.proposed}/`)
    ? whole.iri + proposed.slice(whole.proposed.length)
    : proposed;
}

/** Gives an SQL condition that `column` identifies a part of the record `whole`, which is an SQL expression. */
export function isPartOf(whole: string, column: string = 'local_id'): string {
  return `${column} > ${whole} || '${PART}' AND ${column} < ${whole} || '${AFTER_PART}'`;
}

/** Gives an SQL expression that does to a column what `wholeOf` does. */
export function wholeIn(column: string): string {
  return `substr(${column}, 1, instr(${column} || '${PART}', '${PART}') - 1)`;
}

export function partName(localId: string): string {
  return localId.slice(localId.indexOf(PART) + 1);
}

/** Adds a name to `taken` and returns it, with a suffix such as `~2` if it was there already. */
export function takeName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}~${number}`;
  taken.add(name);
  return name;
}

/** What a part is recognised by when its position has changed. The keys and hints are digests of its content. */
export interface Traits {
  /** The identifier that the document gives it. */
  id?: string;
  /** A key that is distinctive enough to find it anywhere in the whole. */
  anywhere?: string;
  /** Keys that tell it from its siblings, the surest first. The first covers its whole content, with its descendants. */
  keys: (string | null)[];
  /** A part that shares one of these hints may be an edited form of this one. */
  hints: string[];
}

/** A part as one version of a source record has it. An outline lists each part after its parent. */
export interface OutlinedPart extends Traits {
  /** The name that the reader gives it, which may only be its place. */
  name: string;
  /** The parent's name is empty for a part directly below the whole. */
  parent: string;
}
