import { Catalogue } from '../catalogue/catalogue.ts';
import { openCatalogue } from '../catalogue/open.ts';
import { Register } from '../catalogue/register.ts';
import type { Description, Part } from '../mapping/mapping.ts';
import { iriWithin } from '../parts.ts';
import type { Triple } from '../rdf/terms.ts';

/** Answers as a site's register would during a publish. It writes only temporary tables, so it needs no lock. */
export class SiteRegister {
  readonly #catalogue: Catalogue;
  readonly #register: Register;
  readonly #shoulder: string;

  constructor(data: string, shoulder: string) {
    const database = openCatalogue(data);
    this.#catalogue = new Catalogue(database);
    this.#register = new Register(database, () => {});
    this.#shoulder = shoulder;
  }

  /** Whether the record is withdrawn by hand or erased, or has the former number of one that is. */
  isHeld(localId: string): boolean {
    const sql = 'SELECT hold FROM records WHERE shoulder = ? AND local_id = ?';
    const entry = this.#catalogue.database.get<{ hold: string | null }>(sql, this.#shoulder, localId);
    return entry ? entry.hold !== null : !this.#register.admits(this.#shoulder, localId, undefined, '');
  }

  /** A record and its public parts under the site's identifiers. It throws where a publish would skip the record. */
  named(whole: Part, parts: Part[], sourceDigest: string): Part[] {
    const nameOf = (localId: string, proposed: string): string => {
      this.#register.admits(this.#shoulder, localId, proposed, sourceDigest);
      return this.#register.nameOf(this.#shoulder, localId, proposed).iri;
    };
    const name = { proposed: whole.iri, iri: nameOf(whole.localId, whole.iri) };
    const shown = parts.filter(({ localId }) => !this.isHeld(localId));
    return [
      renamed(whole, name.iri),
      ...shown.map((part) => renamed(part, nameOf(part.localId, iriWithin(name, part.iri)))),
    ];
  }

  /** Finds the live records that a record links to. One from before a change of system links by former numbers. */
  linksFrom(localId: string, sourceDigest: string): (target: string) => string | undefined {
    const sql = `SELECT 1 FROM copies WHERE local_id = ? AND shoulder = ? AND source_digest = ? AND has_former_ids
      AND retired IS NULL`;
    let isFormer: boolean | undefined;
    return (target) => {
      isFormer ??= !!this.#catalogue.database.get(sql, localId, this.#shoulder, sourceDigest);
      return this.#catalogue.findLive(this.#shoulder, target, isFormer)?.iri;
    };
  }

  close(): void {
    this.#catalogue.close();
  }
}

function renamed<One extends Description>(description: One, iri: string): One {
  const old = description.iri;
  if (iri === old) return description;
  const move = (resource: string): string =>
    resource === old || resource.startsWith(`${old}#`) ? iri + resource.slice(old.length) : resource;
  const triples = description.triples.map(
    ([subject, predicate, object]): Triple => [
      move(subject),
      predicate,
      typeof object === 'string' ? move(object) : object,
    ],
  );
  return { ...description, iri, triples };
}
