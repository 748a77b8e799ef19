import { NO_WORK, type Work } from '../work.ts';

// The key has the path in it, because several sites on one host share the browser's storage.
const KEY = `pressmark ${location.pathname}`;

export interface Kept {
  work: Work;
  /** Whether the visitor has edited the work. An unchanged example need not be saved when another replaces it. */
  isOwn: boolean;
  /** The visitor's own work, while an example has taken its place. */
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

/** Saves the work, and returns whether the browser allowed that. */
export function keep(kept: Kept): boolean {
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}
