import type { SaxesTagPlain } from 'saxes';
import { UserError, type Warn } from '../../support/errors.ts';
import type { MarcField } from '../../support/record.ts';
import { internTag } from '../marc.ts';
import { localName, MAX_DEPTH, xmlErrorText } from '../xml/element.ts';
import { SaxesParser } from '../xml/saxes.ts';

const BARE_AMPERSAND = /&(?!#?[\w.-]{1,99};)[^<\n]{0,20}/;

/**
 * Parses one `<record>` element. `line` is where it starts in its file. With `isWrapped`, the XML may be any document,
 * and the first record in it is read.
 */
export function parseFields(xml: string, line: number, warn: Warn, isWrapped = false): MarcField[] {
  const parser = new SaxesParser();
  const fields: MarcField[] = [];
  let depth = 0;
  /** The depth of the record's fields. It is infinite before the record is found and after it ends. */
  let fieldDepth = isWrapped ? Infinity : 2;
  let datafield: MarcField | undefined;
  /** The field whose last value is being read, and the depth of that value's element. */
  let reading: { field: MarcField; depth: number } | undefined;

  const fail = (reason: string): never => {
    throw new UserError(`${reason}, at line ${line + parser.line - 1}`);
  };
  const tagOf = ({ name, attributes }: SaxesTagPlain): string =>
    internTag(attributes.tag || fail(`a <${name}> has no tag`));
  const read = (text: string): void => {
    if (reading) reading.field[reading.field.length - 1] += text;
    // The warning gives only the place, since the text may be that of a private field.
    else if (text.trim()) warn('Text outside any subfield was left out', datafield?.[0] ?? 'between fields');
  };

  parser.on('error', (error) => {
    // The parser takes what follows a bare & for an entity's name, so its own error points to the wrong place.
    const bare = xml.includes('<!') ? undefined : BARE_AMPERSAND.exec(xml)?.[0];
    fail(`its XML is not well-formed: ${bare ? `write the & in "${bare}" as &amp;` : xmlErrorText(error)}`);
  });
  parser.on('text', read);
  parser.on('cdata', read);
  parser.on('opentag', (tag) => {
    if (++depth > MAX_DEPTH) fail(`its elements are nested deeper than the limit of ${MAX_DEPTH}`);
    const name = localName(tag.name);
    if (isWrapped && fields.length === 0 && /^(leader|controlfield|datafield)$/.test(name)) fieldDepth = depth;
    // Markup inside a value, such as <i>, gives its text.
    if (depth < fieldDepth || reading) return;
    const { ind1, ind2, code } = tag.attributes;
    if (depth === fieldDepth && (name === 'leader' || name === 'controlfield')) {
      reading = { field: [name === 'leader' ? 'LDR' : tagOf(tag), ' ', ' ', '_', ''], depth };
      fields.push(reading.field);
    } else if (depth === fieldDepth && name === 'datafield') {
      datafield = [tagOf(tag), ind1 || ' ', ind2 || ' '];
      fields.push(datafield);
    } else if (depth === fieldDepth + 1 && name === 'subfield' && datafield) {
      if (!code) warn('A subfield has no code', datafield[0]);
      datafield.push(code ?? '', '');
      reading = { field: datafield, depth };
    } else {
      warn('An element that is not MARC-XML was left out', `<${tag.name}>`);
    }
  });
  parser.on('closetag', () => {
    if (depth === reading?.depth) reading = undefined;
    if (depth === fieldDepth) datafield = undefined;
    if (depth-- < fieldDepth) fieldDepth = Infinity;
  });
  parser.write(xml).close();
  return fields;
}
