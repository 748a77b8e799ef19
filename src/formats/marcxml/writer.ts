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

/** Shows a published record. That must not fail, so characters that XML forbids are left out. */
export const marcxmlWriter = writerWith(escapeXml);

/** Converts a record. Nothing may be lost in silence, so a record with a character that XML forbids is refused. */
export const exactMarcxmlWriter = writerWith((text, tag) => {
  if (!NEEDS_ESCAPE.test(text)) return text;
  const code = NOT_IN_XML.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  if (code) throw unwritable(FORMAT, `field ${tag} holds the character U+${code}, which XML does not allow`);
  return escapeXml(text);
});

function writerWith(escapeText: Escape): Serialiser<DataRecord> {
  const style: Style = { prefix: '', indent: '  ', newline: '\n', escapeText };
  return {
    head: `<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="${MARC_NAMESPACE}">\n`,
    separator: '',
    tail: '</collection>\n',
    write: (record: DataRecord) => `<record>\n${fieldElements(fieldsToWrite(record, FORMAT), style)}</record>\n`,
  };
}

/** Writes the content of a `<record>` element. */
export function fieldElements(fields: MarcField[], style: Style): string {
  let xml = '';
  for (const field of fields) xml += style.indent + element(field, style) + style.newline;
  return xml;
}

function element(field: MarcField, { prefix, indent, newline, escapeText }: Style): string {
  const part = (index: number): string => {
    const text = field[index] as string;
    // Most parts are a one-character indicator or code, which is quicker to check without a regular expression.
    const code = text.length === 1 ? text.charCodeAt(0) : 0;
    return code === 32 || (code >= 48 && code <= 57) || (code >= 97 && code <= 122) ? text : escapeText(text, field[0]);
  };
  if (field[0] === 'LDR') return `<${prefix}leader>${part(4)}</${prefix}leader>`;
  if (isControlField(field) && field[1] === ' ' && field[2] === ' ') {
    return `<${prefix}controlfield tag="${part(0)}">${part(4)}</${prefix}controlfield>`;
  }
  const [start, end] = [`${indent}${indent}<${prefix}subfield code="`, `</${prefix}subfield>${newline}`];
  let xml = `<${prefix}datafield tag="${part(0)}" ind1="${part(1)}" ind2="${part(2)}">${newline}`;
  for (let i = 3; i < field.length; i += 2) xml += `${start}${part(i)}">${part(i + 1)}${end}`;
  return `${xml}${indent}</${prefix}datafield>`;
}
