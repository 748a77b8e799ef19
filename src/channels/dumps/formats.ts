import type { Catalogue } from '../../catalogue/catalogue.ts';
import { marcxmlWriter } from '../../formats/marcxml/writer.ts';
import { dublinCoreFrame, recordXml } from '../../formats/oai.ts';
import { vocabularyOf } from '../../rdf/jsonld.ts';
import { SYNTAXES, type Syntax } from '../../rdf/syntaxes.ts';
import type { Serialiser } from '../../support/serialiser.ts';
import type { ShownRecord } from '../shown-record.ts';

/** Licences are counted while the dump with this extension is written, because it has every record. */
export const LICENCE_FORMAT = SYNTAXES.ntriples.extension;

export interface DumpFormat extends Serialiser<ShownRecord> {
  title: string;
  extension: string;
  mediaType: string;
  /** Stands for the settings that affect the output. When it changes, blocks of earlier dumps are not reused. */
  style: string;
  /** Gives the head and tail for a date, in a format whose head has one. */
  frameAt?(time: string): ReturnType<typeof dublinCoreFrame>;
}

export function dumpFormatsOf(catalogue: Catalogue): DumpFormat[] {
  const vocabulary = vocabularyOf(catalogue.properties());
  const rdf = ({ serialiser, ...about }: Syntax): DumpFormat => {
    const { write, ...frame } = serialiser(vocabulary);
    return { ...about, ...frame, style: frame.head, write: ({ triples }) => write(triples) };
  };
  const { baseUrl } = catalogue.setup();
  const frameAt = (time: string): ReturnType<typeof dublinCoreFrame> => dublinCoreFrame(time, `${baseUrl}/oai`);
  return [
    ...[SYNTAXES.turtle, SYNTAXES.jsonld, SYNTAXES.ntriples].map(rdf),
    {
      ...marcxmlWriter,
      title: 'MARC-XML',
      extension: 'marc.xml',
      mediaType: 'application/marcxml+xml',
      style: '',
      write: (record) => record.marcxml() ?? '',
    },
    {
      ...frameAt(new Date().toISOString()),
      frameAt,
      title: 'Dublin Core',
      extension: 'dc.xml',
      mediaType: 'text/xml',
      style: baseUrl,
      write: (record) => recordXml(record.header(), record.dublinCore()),
    },
  ];
}
