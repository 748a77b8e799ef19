// One record as MARC-XML text inside a field of another, spelled exactly as Catmandu's marc_xml spells it.
import { SaxesParser } from 'saxes';
import { messageOf, UserError } from '../../support/errors.ts';
import type { Value } from '../../support/record.ts';
import { asText, isBlank } from '../values.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };

export function fieldsToXml(fields: Value[]): string {
  const elements = fields
    .filter((field) => Array.isArray(field))
    .map(([tag, ind1, ind2, ...rest]) => {
      const subfields = rest.flatMap((code, i) =>
        i % 2 === 0 && !isBlank(asText(rest[i + 1])) ? { code: xmlText(code), text: xmlText(rest[i + 1]) } : [],
      );
      const [first] = subfields;
      if (first === undefined || tag === 'FMT') return '';
      if (tag === 'LDR') return `<marc:leader>${first.text}</marc:leader>`;
      if (asText(tag).startsWith('00'))
        return `<marc:controlfield tag="${xmlText(tag)}">${first.text}</marc:controlfield>`;
      const content = subfields.map(({ code, text }) =>
        code === '_' ? '' : `<marc:subfield code="${code}">${text}</marc:subfield>`,
      );
      return `<marc:datafield tag="${xmlText(tag)}" ind1="${xmlText(ind1 ?? ' ')}" ind2="${xmlText(ind2 ?? ' ')}">${content.join('')}</marc:datafield>`;
    });
  return `<marc:record xmlns:marc="http://www.loc.gov/MARC21/slim">${elements.join('')}</marc:record>`;
}

function xmlText(value: Value | undefined): string {
  return asText(value).replace(/[&<>"'\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, (char) => ENTITIES[char] ?? '');
}

/** The fields of the first record. */
export function xmlToFields(xml: string): Value[][] {
  const fields: Value[][] = [];
  const parser = new SaxesParser();
  let text = '';
  let finished = false;
  const localName = (name: string): string => name.slice(name.indexOf(':') + 1);
  parser.on('opentag', ({ name, attributes: { tag = '', ind1 = ' ', ind2 = ' ' } }) => {
    text = '';
    if (!finished && localName(name) === 'datafield') fields.push([tag, ind1, ind2]);
  });
  const addText = (more: string): void => {
    text += more;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', ({ name, attributes: { tag = '', code = '' } }) => {
    const element = finished ? '' : localName(name);
    if (element === 'leader') fields.push(['LDR', ' ', ' ', '_', text]);
    else if (element === 'controlfield') fields.push([tag, ' ', ' ', '_', text]);
    else if (element === 'subfield') fields.at(-1)?.push(code, text);
    else if (element === 'record') finished = fields.length > 0;
  });
  try {
    parser.write(xml).close();
  } catch (error) {
    throw new UserError(`The text is not well-formed MARC-XML: ${messageOf(error)}`);
  }
  return fields;
}
