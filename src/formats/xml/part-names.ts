/** Names the parts of one document, each differently, even if its identifiers are not as unique as they should be. */
export class PartNames {
  readonly #taken = new Set<string>();

  take(id: string | undefined, place: string): string {
    const wanted = id?.trim().replace(/^\/+|\/+$/g, '') || place;
    let name = wanted;
    for (let number = 2; this.#taken.has(name); number++) name = `${wanted}~${number}`;
    this.#taken.add(name);
    return name;
  }
}
