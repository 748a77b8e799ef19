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
