const FIRST_SIZE = 2 ** 16;
/** A buffer that an unusual batch has made larger than this is not kept for the next. */
const MAX_KEPT_SIZE = 2 ** 24;

/** Collects a batch's output as UTF-8. Text is encoded at once, since the garbage collector would copy it while it waited. */
export class OutputBuffer {
  #bytes = Buffer.allocUnsafeSlow(FIRST_SIZE);
  #size = 0;
  #isFirst = true;

  add(text: string, separator: string): void {
    const whole = this.#isFirst ? text : separator + text;
    this.#isFirst = false;
    const room = this.#size + 3 * whole.length;
    if (room > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(room, 2 * this.#bytes.length));
      this.#bytes.copy(larger, 0, 0, this.#size);
      this.#bytes = larger;
    }
    this.#size += this.#bytes.write(whole, this.#size);
  }

  /** Gives a copy of what was added, which can be moved to another thread, and starts afresh. */
  take(): Uint8Array<ArrayBuffer> {
    const copy = Buffer.allocUnsafeSlow(this.#size);
    this.#bytes.copy(copy, 0, 0, this.#size);
    this.clear();
    return copy;
  }

  clear(): void {
    if (this.#bytes.length > MAX_KEPT_SIZE) this.#bytes = Buffer.allocUnsafeSlow(FIRST_SIZE);
    this.#size = 0;
    this.#isFirst = true;
  }
}
