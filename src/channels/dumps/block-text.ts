/** One block's records in one format. They are bytes at once, so that the collector never has to move them. */
export class BlockText {
  readonly #separator: string;
  readonly #spans = new Map<number, [start: number, end: number]>();
  #bytes = Buffer.allocUnsafe(2 ** 20);
  #size = 0;

  constructor(separator: string) {
    this.#separator = separator;
  }

  add(record: number, text: string): void {
    if (!text) return;
    const room = this.#size + 3 * (this.#separator.length + text.length);
    if (room > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(2 * room);
      this.#bytes.copy(larger, 0, 0, this.#size);
      this.#bytes = larger;
    }
    const start = this.#size;
    this.#size += this.#bytes.write(this.#separator + text, start);
    this.#spans.set(record, [start, this.#size]);
  }

  /** These records, in the order in which they were added. */
  of(records: number[]): Uint8Array {
    const spans = records.map((record) => this.#spans.get(record)).filter((span) => span !== undefined);
    const bytes =
      spans.length === this.#spans.size
        ? this.#bytes.subarray(0, this.#size)
        : Buffer.concat(spans.map(([start, end]) => this.#bytes.subarray(start, end)));
    return bytes.subarray(Buffer.byteLength(this.#separator));
  }
}
