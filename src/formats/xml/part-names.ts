import { takeName } from '../../ark/parts.ts';

/** Names the parts of one document, each differently, even if its identifiers are not as unique as they should be. */
export class PartNames {
  readonly #taken = new Set<string>();

  take(id: string | undefined, place: string): string {
    return takeName(id?.trim().replace(/^\/+|\/+$/g, '') || place, this.#taken);
  }
}
