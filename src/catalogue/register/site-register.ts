import { iriWithin, type OutlinedPart, partId, partName } from '../../ark/parts.ts';
import type { Part } from '../../mapping/mapping.ts';
import { UserError } from '../../support/errors.ts';
import { Catalogue } from '../catalogue.ts';
import { mapResources } from '../content.ts';
import { openCatalogue } from '../open.ts';
import { parentsOf } from '../parts/known-parts.ts';
import { nameParts, parentIn, renamer } from '../parts/naming.ts';
import { ancestorsOf } from '../parts/recognition.ts';
import { Register } from './register.ts';
import { displacedBy, type Identity, takeoverMessage } from './takeover.ts';

/** What a source record and its parts are recognised by. */
interface Source {
  digest: string;
  outline: OutlinedPart[];
  identity: Identity | undefined;
}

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
    const sql = 'SELECT takedown FROM records WHERE shoulder = ? AND local_id = ?';
    const entry = this.#catalogue.database.get<{ takedown: string | null }>(sql, this.#shoulder, localId);
    return entry ? entry.takedown !== null : !this.#register.admits(this.#shoulder, localId, undefined, '');
  }

  /** A record and its public parts under the site's identifiers. It throws where a publish would skip the record. */
  named(source: Source, whole: Part, parts: Part[]): Part[] {
    const { database } = this.#catalogue;
    const version = { ...source, shoulder: this.#shoulder, localId: whole.localId };
    const nameOf = (localId: string, proposed: string): string => {
      this.#register.admits(this.#shoulder, localId, proposed, source.digest);
      return this.#register.nameOf(this.#shoulder, localId, proposed).iri;
    };
    const name = { proposed: whole.iri, iri: nameOf(whole.localId, whole.iri) };
    const displaced = source.identity && displacedBy(database, version, source.identity);
    if (source.identity && displaced) throw new UserError(takeoverMessage(source.identity, displaced));
    if (parts.length === 0) return [movedTo(whole, name.iri)];

    const { names, doubts } = nameParts(database, version);
    const rename = renamer(whole.localId, whole.iri, names);
    const idOf = (given: string): string => partId(whole.localId, names.get(given) ?? given);
    const parents = parentsOf(
      source.outline,
      parts.map(({ localId, references }) => ({ localId, parent: parentIn(references, whole.localId) })),
    );
    const isHidden = (given: string): boolean => doubts.has(names.get(given) ?? given) || this.isHeld(idOf(given));
    const shown = parts.flatMap((part) => {
      const given = partName(part.localId);
      if ([given, ...ancestorsOf(given, (one) => parents.get(one))].some(isHidden)) return [];
      const renamed = { ...rename(part), localId: idOf(given) };
      return movedTo(renamed, nameOf(renamed.localId, iriWithin(name, renamed.iri)));
    });
    return [movedTo({ ...whole, ...rename(whole) }, name.iri), ...shown];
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

function movedTo(description: Part, iri: string): Part {
  const old = description.iri;
  if (iri === old) return description;
  const triples = mapResources(description.triples, (resource) =>
    resource === old || resource.startsWith(`${old}#`) ? iri + resource.slice(old.length) : resource,
  );
  return { ...description, iri, triples };
}
