// Brings a remote engine, a SPARQL store or OpenSearch, up to the catalogue. The engine itself records which generation
// its copy of the catalogue has, so any process can carry on after any failure.
import type { Catalogue } from '../catalogue/catalogue.ts';
import { hasReached, type Reached } from '../catalogue/patches.ts';

export interface Progress {
  generation: Reached;
  /** The target of an update that is under way or was interrupted. The copy is between it and `generation`. */
  updatingTo?: Reached | null;
}

/** The steps of an update in one kind of engine. A `Copy` describes one graph or index there. */
export interface UpdateSteps<Copy> {
  progressOf(copy: Copy): Progress;
  /** Whether the changes since the copy's generation can be sent, and are few enough to be worth it. */
  canUpdate(copy: Copy): boolean;
  /** Records that the copy is about to change, so that readers wait. */
  markUpdating(copy: Copy, to: Reached): Promise<unknown>;
  /** Sends the changes since the copy's generation. Returns false if the engine would never accept them. */
  sendChanges(copy: Copy): Promise<boolean>;
  /** Whether the copy has every record. An engine that is slow to count leaves this out. */
  verify?(copy: Copy): Promise<boolean>;
  markUpdated(copy: Copy): Promise<Copy>;
  /** Makes a new, complete copy beside the one that is being read, or throws. */
  build(): Promise<Copy>;
  /** Sends readers to the new copy, in one step. */
  swap(built: Copy): Promise<unknown>;
}

/** Updates the engine's copy where it is, or else replaces it. Call it under a lock, and after `beginRead`. */
export async function updateOrRebuild<Copy>(
  catalogue: Catalogue,
  copy: Copy | undefined,
  steps: UpdateSteps<Copy>,
): Promise<Copy> {
  if (copy && isInHistory(catalogue, steps.progressOf(copy)) && steps.canUpdate(copy)) {
    const { number, stamp } = catalogue.generation();
    const isBehind = steps.progressOf(copy).generation.stamp !== stamp;
    if (isBehind) await steps.markUpdating(copy, { number, stamp });
    const isSent = !isBehind || (await steps.sendChanges(copy));
    if (isSent && (await steps.verify?.(copy)) !== false) return isBehind ? steps.markUpdated(copy) : copy;
  }
  const built = await steps.build();
  await steps.swap(built);
  return built;
}

/** Whether the catalogue's history includes the copy's generations. After a restore it may not. */
export function isInHistory(catalogue: Catalogue, { generation, updatingTo }: Progress): boolean {
  return hasReached(catalogue, generation) && (!updatingTo || hasReached(catalogue, updatingTo));
}
