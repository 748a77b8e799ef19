import { NO_WORK, type Work } from '../work.ts';

// Sites on one host differ in their paths.
const KEY = `pressmark ${location.pathname}`;

export interface Kept {
  work: Work;
  /** Whether the visitor has typed in it. An example as it was given is not worth setting aside. */
  isOwn: boolean;
  /** Their own work, when an example has taken its place. */
  aside?: Work;
}

// A browser may refuse storage altogether, or be out of room.

export function readKept(): Kept | undefined {
  try {
    const kept: Kept | null = JSON.parse(localStorage.getItem(KEY) ?? 'null');
    return kept ? { ...kept, work: { ...NO_WORK, ...kept.work } } : undefined;
  } catch {
    return undefined;
  }
}

/** Says whether it could. */
export function keep(kept: Kept): boolean {
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}
