import type { Language } from '../../model/model.ts';
import { plural } from '../../support/plural.ts';

interface Sentences {
  /** `dataset` and `catalogue` need 50 characters even without the names, as Google Dataset Search demands. */
  dataset(title: string, records: number, publisher: string): string;
  catalogue(publisher: string): string;
  dump(format: string): string;
  set(name: string): string;
  /** `whole` describes an endpoint for the dataset `all`, and `part` for any other dataset. */
  whole: string;
  part(dataset: string): string;
  /** `among` describes an endpoint that has only some datasets. */
  among(dataset: string): string;
}

/** Generated descriptions are in the site's language, since they carry its language tag. */
export const SENTENCES: Record<Language, Sentences> = {
  en: {
    dataset: (title, records, publisher) =>
      `The dataset “${title}” has ${plural(records, 'catalogue record')}, published as linked data by ${publisher}.`,
    catalogue: (publisher) => `The datasets of catalogue records that are published as linked data by ${publisher}.`,
    dump: (format) => `The records as ${format}, compressed with gzip.`,
    set: (name) => `The records are the set “${name}” of this repository.`,
    whole: 'This endpoint answers queries over all the records.',
    part: (dataset) =>
      `This endpoint has all the site’s records. Those of this dataset have void:inDataset <${dataset}>.`,
    among: (dataset) =>
      `This endpoint has a part of the site’s records. Those of this dataset have void:inDataset <${dataset}>.`,
  },
  nl: {
    dataset: (title, records, publisher) =>
      `De dataset ‘${title}’ bevat ${records.toLocaleString('nl')} catalogusrecord${records === 1 ? '' : 's'}, als linked data gepubliceerd door ${publisher}.`,
    catalogue: (publisher) => `De datasets met catalogusrecords die ${publisher} als linked data publiceert.`,
    dump: (format) => `De records als ${format}, gecomprimeerd met gzip.`,
    set: (name) => `De records vormen de set ‘${name}’ van deze repository.`,
    whole: 'Dit endpoint beantwoordt zoekvragen over alle records.',
    part: (dataset) =>
      `Dit endpoint bevat alle records van de site. Die van deze dataset hebben void:inDataset <${dataset}>.`,
    among: (dataset) =>
      `Dit endpoint bevat een deel van de records van de site. Die van deze dataset hebben void:inDataset <${dataset}>.`,
  },
};
