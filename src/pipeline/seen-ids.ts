/** Remembers identifiers by a 53-bit hash, in some 20 bytes each, so that millions cost a conversion little memory. */
export class SeenIds {
  #slots = new Float64Array(1024);
  #count = 0;

  /** Adds an identifier, and says whether it was there already. */
  repeats(id: string): boolean {
    if (!this.#insert(hashOf(id))) return true;
    if (++this.#count > this.#slots.length * 0.7) {
      const old = this.#slots;
      this.#slots = new Float64Array(old.length * 2);
      for (const hash of old) if (hash !== 0) this.#insert(hash);
    }
    return false;
  }

  #insert(hash: number): boolean {
    const slots = this.#slots;
    // The number of slots is a power of two, and masking is much quicker than the remainder of so large a number.
    const mask = slots.length - 1;
    let at = hash & mask;
    while (slots[at] !== 0 && slots[at] !== hash) at = (at + 1) & mask;
    const isNew = slots[at] === 0;
    slots[at] = hash;
    return isNew;
  }
}

function hashOf(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ text.charCodeAt(i), 0xc2b2ae35);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}
