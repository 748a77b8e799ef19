// A source record may yield further records, such as the scenes of a play. They come, change and go with it.

/** Between the identifier of the source record and the name of a part, in a part's local identifier. */
export const PART = '›';
/** The next character, so that the parts of a record are a range in an index. */
const AFTER_PART = '※';

export function partId(whole: string, name: string): string {
  return whole + PART + name;
}

/** The identifier of the source record, which is its own for one that is no part. */
export function wholeOf(localId: string): string {
  return localId.split(PART, 1)[0] as string;
}

/** The identifier that a script gives a record, and the one that it has in the register. */
export interface WholeName {
  proposed: string;
  iri: string;
}

/** A part is named within the identifier that its whole really has, such as one from before a change of system. */
export function iriWithin(whole: WholeName | undefined, proposed: string): string {
  return whole && proposed.startsWith(`${whole.proposed}/`)
    ? whole.iri + proposed.slice(whole.proposed.length)
    : proposed;
}

/** In SQL. `whole` is an expression for a local identifier. */
export function isPartOf(whole: string, column: string = 'local_id'): string {
  return `${column} > ${whole} || '${PART}' AND ${column} < ${whole} || '${AFTER_PART}'`;
}

/** As `wholeOf`, in SQL. */
export function wholeIn(column: string): string {
  return `substr(${column}, 1, instr(${column} || '${PART}', '${PART}') - 1)`;
}

/** The name of a part within its whole. */
export function partName(localId: string): string {
  return localId.slice(localId.indexOf(PART) + 1);
}

/** What a part is recognised by when its place has changed. The keys and hints are digests of what it says. */
export interface Traits {
  /** The identifier that the document gives it. */
  id?: string;
  /** A key that is distinctive enough to find it anywhere in the whole. */
  anywhere?: string;
  /** Keys that tell it from its siblings, the surest first. The first covers all that it holds. */
  keys: (string | null)[];
  /** Another part that has one of these may be this one, edited. */
  hints: string[];
}

/** A part as one version of a source record has it. An outline lists each part after its parent. */
export interface OutlinedPart extends Traits {
  /** The name that the reader gives it, which may only be its place. */
  name: string;
  /** Empty for a part directly below the whole. */
  parent: string;
}
