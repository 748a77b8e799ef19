import { type Catalogue, namesIn, type ShownEntry } from '../catalogue/catalogue.ts';
import { modelNamed } from '../catalogue/models.ts';
import { marcFields } from '../formats/marc.ts';
import { quickMarcxml } from '../formats/marcxml/quick-write.ts';
import { marcxmlWriter } from '../formats/marcxml/writer.ts';
import type { Header } from '../formats/oai.ts';
import { dublinCoreElement } from '../model/outputs/outputs.ts';
import type { Triple } from '../rdf/terms.ts';
import { UserError } from '../support/errors.ts';
import type { DataRecord } from '../support/record.ts';

/** A live record in the forms that dumps and OAI-PMH share. Each is made when it is first asked for. */
export class ShownRecord {
  readonly iri: string;
  readonly entry: ShownEntry;
  readonly #catalogue: Catalogue;
  #triples: Triple[] | undefined;

  constructor(catalogue: Catalogue, entry: ShownEntry) {
    this.#catalogue = catalogue;
    this.entry = entry;
    this.iri = entry.iri;
  }

  get triples(): Triple[] {
    this.#triples ??= this.#catalogue.triples(this.entry);
    return this.#triples;
  }

  header(): Header {
    return { identifier: this.iri, time: this.entry.changedAt, sets: namesIn(this.entry.datasets) };
  }

  dublinCore(): string {
    return dublinCoreElement(modelNamed(this.#catalogue.setup(), this.entry.source), this);
  }

  /** Writes a `record` element, or gives nothing if the record is not MARC. */
  marcxml(): string | undefined {
    return this.marcxmlBytes()?.toString();
  }

  /** Gives `marcxml` as UTF-8. The bytes must be used before those of another record are asked for. */
  marcxmlBytes(): Buffer | undefined {
    const json = this.#catalogue.publicJson(this.entry);
    const quick = quickMarcxml(json);
    if (quick) return quick;
    const view: DataRecord = JSON.parse(json.toString());
    try {
      return marcFields(view) && Buffer.from(marcxmlWriter.write(view));
    } catch (error) {
      // A JSON record can look like MARC and yet contain what MARC-XML cannot express.
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }
}
