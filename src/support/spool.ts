import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withFileErrors } from './text-file.ts';

/** Keeps chunks on disk for a second pass. */
export class Spool {
  readonly #folder: string;
  readonly #descriptor: number;
  readonly #sizes: number[] = [];
  #isOpen = true;

  constructor(folder: string = tmpdir()) {
    this.#folder = folder;
    this.#descriptor = openNamelessFile(folder);
  }

  add(chunk: Uint8Array): void {
    inTemporaryFolder(() => appendFileSync(this.#descriptor, chunk), this.#folder);
    this.#sizes.push(chunk.length);
  }

  /** Gives the chunks in the order in which they were added. */
  *chunks(): Generator<Uint8Array> {
    let position = 0;
    for (const size of this.#sizes) {
      const chunk = Buffer.alloc(size);
      position += inTemporaryFolder(() => readSync(this.#descriptor, chunk, 0, size, position), this.#folder);
      yield chunk;
    }
  }

  /** Frees the disk. It may be called again. */
  close(): void {
    if (this.#isOpen) closeSync(this.#descriptor);
    this.#isOpen = false;
  }
}

/** Passes chunks on in order, but keeps them on disk for as long as `mustWait` is true, or until they end. */
export async function* heldWhile(
  chunks: AsyncIterable<Uint8Array>,
  mustWait: () => boolean,
): AsyncGenerator<Uint8Array> {
  let held: Spool | undefined;
  try {
    for await (const chunk of chunks) {
      if (mustWait()) {
        held ??= new Spool();
        held.add(chunk);
        continue;
      }
      yield* held?.chunks() ?? [];
      held?.close();
      held = undefined;
      yield chunk;
    }
    yield* held?.chunks() ?? [];
  } finally {
    held?.close();
  }
}

/** Opens a temporary file and removes its name at once, so that it cannot be left behind. */
export function openNamelessFile(folder: string = tmpdir()): number {
  const path = join(folder, `pressmark-${randomUUID()}`);
  const descriptor = inTemporaryFolder(() => openSync(path, 'wx+', 0o600), folder);
  unlinkSync(path);
  return descriptor;
}

export function inTemporaryFolder<Result>(action: () => Result, folder: string = tmpdir()): Result {
  return withFileErrors(`The temporary folder ${folder}`, action);
}
