import { closest, distance } from 'fastest-levenshtein';

/** A mistake that the user can mend. It is shown by its message alone, so that must give the place and the remedy. */
export class UserError extends Error {}

/** Another machine does not answer as it should. It is worth trying again soon. */
export class Outage extends UserError {}

/** Reports a flaw that does not stop the work. Warnings are counted by `kind`, so only `example` may quote data. */
export type Warn = (kind: string, example: string) => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A sentence to add to an error about an unknown name, or nothing when no known name is near. */
export function didYouMean(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const wanted = name.toLowerCase();
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const nearest = closest(wanted, lowered);
  if (distance(wanted, nearest) > Math.max(2, name.length / 3)) return '';
  return ` Did you mean "${known[lowered.indexOf(nearest)]}"?`;
}
