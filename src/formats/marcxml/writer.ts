import type { DataRecord, MarcField } from '../../support/record.ts';
import { escapeXml, type Serialiser } from '../../support/serialiser.ts';
import { isControlField } from '../marc.ts';
import { fieldsToWrite, unwritable } from '../writable.ts';

export const MARC_NAMESPACE = 'http://www.loc.gov/MARC21/slim';
const FORMAT = 'MARC-XML';
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/;
const NEEDS_ESCAPE = /[&<>"\0-\x1f\ufffe\uffff]/;

type Escape = (text: string, tag: string) => string;
/** `prefix` is the namespace prefix with its colon. */
type Style = { prefix: string; indent: string; newline: string; escapeText: Escape };

/** Writes a published record for display. It must not fail, so it leaves out characters that XML forbids. */
export const marcxmlWriter = writerWith(escapeXml);

/** Converts a record. Nothing may be lost in silence, so a record with a character that XML forbids is refused. */
export const exactMarcxmlWriter = writerWith((text, tag) => {
  if (!NEEDS_ESCAPE.test(text)) return text;
  const code = NOT_IN_XML.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  if (code) throw unwritable(FORMAT, `field ${tag} holds the character U+${code}, which XML does not allow`);
  return escapeXml(text);
});

function writerWith(escapeText: Escape): Serialiser<DataRecord> {
  const element = fieldWriter({ prefix: '', indent: '  ', newline: '\n', escapeText });
  return {
    head: `<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="${MARC_NAMESPACE}">\n`,
    separator: '',
    tail: '</collection>\n',
    write(record: DataRecord): string {
      let xml = '<record>\n';
      for (const field of fieldsToWrite(record, FORMAT)) xml += element(field);
      return `${xml}</record>\n`;
    },
  };
}

/** Gives a function that writes one field as its element. The markup is joined only once, which is faster. */
export function fieldWriter({ prefix, indent, newline, escapeText }: Style): (field: MarcField) => string {
  // Joining a list gives one piece of text, which is quicker to copy than its parts.
  const start = (depth: number, rest: string): string => [indent.repeat(depth), '<', prefix, rest].join('');
  const end = (depth: number, name: string): string =>
    [indent.repeat(depth), '</', prefix, name, '>', newline].join('');
  const [leader, leaderEnd] = [start(1, 'leader>'), end(0, 'leader')];
  const [control, controlEnd] = [start(1, 'controlfield tag="'), end(0, 'controlfield')];
  const [data, dataTagEnd, dataEnd] = [start(1, 'datafield tag="'), `">${newline}`, end(1, 'datafield')];
  const [subfield, subfieldEnd] = [start(2, 'subfield code="'), end(0, 'subfield')];
  const part = (field: MarcField, index: number): string => {
    const text = field[index] as string;
    // Most texts are a one-character indicator or code, which is quicker to check without a regular expression.
    const code = text.length === 1 ? text.charCodeAt(0) : 0;
    return code === 32 || (code >= 48 && code <= 57) || (code >= 97 && code <= 122) ? text : escapeText(text, field[0]);
  };
  return (field) => {
    if (field[0] === 'LDR') return leader + part(field, 4) + leaderEnd;
    if (isControlField(field) && field[1] === ' ' && field[2] === ' ') {
      return `${control}${part(field, 0)}">${part(field, 4)}${controlEnd}`;
    }
    let xml = `${data}${part(field, 0)}" ind1="${part(field, 1)}" ind2="${part(field, 2)}${dataTagEnd}`;
    for (let i = 3; i < field.length; i += 2)
      xml += `${subfield}${part(field, i)}">${part(field, i + 1)}${subfieldEnd}`;
    return xml + dataEnd;
  };
}
