import type { DataRecord, MarcField } from '../../support/record.ts';
import { escapeXml, type Serialiser } from '../../support/serialiser.ts';
import { isControlField } from '../marc.ts';
import { fieldsToWrite, unwritable } from '../writable.ts';

const FORMAT = 'MARC-XML';
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;
const NEEDS_CARE = /[&<>"\0-\x1f\ufffe\uffff]/;

type Spell = (text: string, tag: string) => string;

/** For showing a published record, which must not fail: characters that XML cannot hold are left out. */
export const marcxmlWriter = writerWith(escapeXml);

/** For converting, which must not lose anything unsaid: a record with such a character is refused. */
export const exactMarcxmlWriter = writerWith((text, tag) => {
  if (!NEEDS_CARE.test(text)) return text;
  const code = NOT_IN_XML.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  if (code) throw unwritable(FORMAT, `field ${tag} holds the character U+${code}, which XML does not allow`);
  return escapeXml(text);
});

function writerWith(spell: Spell): Serialiser<DataRecord> {
  return {
    head: '<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="http://www.loc.gov/MARC21/slim">\n',
    separator: '',
    tail: '</collection>\n',
    write(record: DataRecord): string {
      let xml = '<record>\n';
      for (const field of fieldsToWrite(record, FORMAT)) xml += element(field, spell);
      return `${xml}</record>\n`;
    },
  };
}

function element(field: MarcField, spell: Spell): string {
  const part = (index: number): string => {
    const text = field[index] as string;
    // Most parts are an indicator or a code, which take no pattern to pass.
    const code = text.length === 1 ? text.charCodeAt(0) : 0;
    return code === 32 || (code >= 48 && code <= 57) || (code >= 97 && code <= 122) ? text : spell(text, field[0]);
  };
  if (field[0] === 'LDR') return `  <leader>${part(4)}</leader>\n`;
  if (isControlField(field) && field[1] === ' ' && field[2] === ' ') {
    return `  <controlfield tag="${part(0)}">${part(4)}</controlfield>\n`;
  }
  let xml = `  <datafield tag="${part(0)}" ind1="${part(1)}" ind2="${part(2)}">\n`;
  for (let i = 3; i < field.length; i += 2) xml += `    <subfield code="${part(i)}">${part(i + 1)}</subfield>\n`;
  return `${xml}  </datafield>\n`;
}
