import { dublinCoreFrame, OAI, recordXml, XSI } from '../../formats/oai.ts';
import { expandName, XSD } from '../../rdf/terms.ts';
import { escapeXml, type Serialiser } from '../../support/serialiser.ts';
import { DUBLIN_CORE, type Model } from '../model.ts';
import { languageAttribute, type Published, plainTexts, RecordView } from '../record-view.ts';

const YEAR = `${XSD}gYear`;
export const DC_START =
  `<oai_dc:dc xmlns:oai_dc="${OAI}oai_dc/" xmlns:dc="${expandName('dc:')}"` +
  ` ${XSI} xsi:schemaLocation="${OAI}oai_dc/ ${OAI}oai_dc.xsd">`;

/** Writes a record in simple Dublin Core. The model's column `dublinCore` says which field goes into which element. */
export function dublinCoreElement(model: Model, { iri, triples }: Published): string {
  const view = new RecordView(triples);
  const lines = new Map<string, { xml: string; said: Set<string> }>();
  const add = (element: string, text: string, attribute = ''): void => {
    const own = lines.get(element) ?? { xml: '', said: new Set() };
    if (own.said.size === own.said.add(attribute + text).size) return;
    own.xml += `  <dc:${element}${attribute}>${escapeXml(text)}</dc:${element}>\n`;
    lines.set(element, own);
  };
  add('identifier', iri);
  const fields = view.fields(iri, model.shapes[0]);
  // If the record has a date in words, the year that was derived from it for sorting is left out.
  const isDated = fields.some(([{ dublinCore, datatype }]) => dublinCore === 'date' && datatype !== YEAR);
  for (const [{ dublinCore, iri: property, shape, datatype }, terms] of fields) {
    if (!dublinCore || shape || (isDated && dublinCore === 'date' && datatype === YEAR)) continue;
    for (const term of terms) {
      const texts = dublinCore === 'identifier' && typeof term === 'string' ? [term] : plainTexts(property, term, view);
      for (const text of texts) add(dublinCore, text, languageAttribute(term));
    }
  }
  return `${DUBLIN_CORE.reduce((xml, element) => xml + (lines.get(element)?.xml ?? ''), `${DC_START}\n`)}</oai_dc:dc>`;
}

export function dublinCoreList(model: Model, baseUrl: string): Serialiser<Published> {
  const time = new Date().toISOString();
  return {
    ...dublinCoreFrame(time, baseUrl),
    write: (record) => recordXml({ identifier: record.iri, time, sets: [] }, dublinCoreElement(model, record)),
  };
}
