import { isControlTag } from '../../formats/marc.ts';
import { parseFields } from '../../formats/marcxml/parse.ts';
import { fieldWriter, MARC_NAMESPACE } from '../../formats/marcxml/writer.ts';
import { compileArefQuery } from '../../rdf/aref-query.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { type DataRecord, isObject, type MarcField, type Value } from '../../support/record.ts';
import { escapeXml } from '../../support/serialiser.ts';
import { allOfKind } from '../definition.ts';
import { flatSubfields, subfieldObjects } from '../marc/path.ts';
import { changeLists, changeText, compilePath } from '../path.ts';
import { asText, isBlank, objectFromPairs, textOf } from '../values.ts';

export const conversionFunctions = allOfKind('function', [
  {
    name: 'marc_xml',
    arguments: ['path'],
    options: { reverse: '1 turns MARC-XML text into fields.' },
    summary: 'Replaces a list of MARC fields with its MARC-XML text.',
    example: {
      fix: 'marc_xml(record)',
      input: { record: [['001', ' ', ' ', '_', '7']] },
      result: {
        record:
          '<marc:record xmlns:marc="http://www.loc.gov/MARC21/slim"><marc:controlfield tag="001">7</marc:controlfield></marc:record>',
      },
    },
    prepare: ({ flag }, path) =>
      flag('reverse')
        ? changeText(path, (text) => (text ? xmlToFields(text) : undefined))
        : changeLists(path, fieldsToXml),
  },
  {
    name: 'marc_in_json',
    options: { reverse: '1 turns MARC-in-JSON into `record`.' },
    summary: 'Replaces `record` with the `leader` and `fields` of MARC-in-JSON.',
    example: {
      fix: 'marc_in_json()',
      input: { record: [['245', '0', '0', 'a', 'Atlas']] },
      result: { fields: [{ 245: { ind1: '0', ind2: '0', subfields: [{ a: 'Atlas' }] } }] },
    },
    prepare({ flag }) {
      const convert = flag('reverse') ? fromMarcInJson : toMarcInJson;
      return (data) => void (isObject(data) && convert(data));
    },
  },
  {
    name: 'aref_query',
    arguments: ['query', 'path', 'path_after_subject?'],
    summary:
      'Adds to a path what a query finds in a record of aREF. The subject is `_uri` or `_url`, or is given first: `aref_query(subject, query, path)`.',
    example: {
      fix: 'aref_query(dct_title@nl, title)',
      input: { dct_title: ['Kaart@nl', 'Map@en'] },
      result: { dct_title: ['Kaart@nl', 'Map@en'], title: 'Kaart' },
    },
    prepare(_, first, second, third?: string) {
      const [subject, query, path] = third === undefined ? [undefined, first, second] : [first, second, third];
      const find = compileArefQuery(query);
      const target = compilePath(path);
      return (data) => {
        if (!isObject(data)) return undefined;
        const found = find(data, subject ?? textOf(data._uri ?? data._url));
        return target.createWith(data, (old) => {
          if (Array.isArray(old)) return [...old, ...found];
          const values = old === undefined || old === null ? found : [old, ...found];
          return values.length > 1 ? values : (values[0] ?? null);
        });
      };
    },
  },
]);

/** Writes MARC-XML exactly as Catmandu does: on one line, with the prefix `marc:`, and with its choice of escapes. */
function fieldsToXml(fields: Value[]): string {
  const escapeText = (text: string): string => text.replace(/[^\t\n\r]+/g, escapeXml).replaceAll("'", '&apos;');
  const element = fieldWriter({ prefix: 'marc:', indent: '', newline: '', escapeText });
  const content = fields.flatMap(withoutBlanks).map(element).join('');
  return `<marc:record xmlns:marc="${MARC_NAMESPACE}">${content}</marc:record>`;
}

/** Leaves out what Catmandu's XML does: blank subfields, fields that have only those, and Aleph's FMT. */
function withoutBlanks(field: Value): MarcField[] {
  if (!Array.isArray(field)) return [];
  const [tag = '', , , ...rest] = field.map(asText);
  const subfields = rest.flatMap((code, i) =>
    i % 2 === 1 || isBlank(rest[i + 1] ?? '') ? [] : { code, text: rest[i + 1] as string },
  );
  if (subfields[0] === undefined || tag === 'FMT') return [];
  if (isControlTag(tag)) return [[tag, ' ', ' ', '_', subfields[0].text]];
  const kept = subfields.flatMap(({ code, text }) => (code === '_' ? [] : [code, text]));
  return [[tag, asText(field[1] ?? ' '), asText(field[2] ?? ' '), ...kept]];
}

function xmlToFields(xml: string): MarcField[] {
  try {
    return parseFields(xml, 1, () => {}, true);
  } catch (error) {
    throw new UserError(`The text is not well-formed MARC-XML: ${messageOf(error)}`);
  }
}

function toMarcInJson(data: DataRecord): void {
  const { record } = data;
  if (!Array.isArray(record)) return;
  delete data.record;
  const fields = Array.isArray(data.fields) ? data.fields : [];
  for (const field of record) {
    if (!Array.isArray(field)) continue;
    const [tag = null, ind1 = null, ind2 = null, code = '_'] = field;
    const content = field.slice(4).map(asText).join('');
    if (tag === 'LDR') data.leader = content;
    else if (isControlTag(asText(tag))) fields.push(objectFromPairs([tag, content]));
    else fields.push(objectFromPairs([tag, { ind1, ind2, subfields: subfieldObjects(field, code === '_' ? 5 : 3) }]));
  }
  if (fields.length > 0) data.fields = fields;
}

function fromMarcInJson(data: DataRecord): void {
  const record: Value[] = data.leader && typeof data.leader === 'string' ? [['LDR', ' ', ' ', '_', data.leader]] : [];
  const fields = Array.isArray(data.fields) ? data.fields.filter(isObject) : [];
  for (const [tag, value] of fields.flatMap((field) => Object.entries(field))) {
    if (!isObject(value)) record.push([tag, ' ', ' ', '_', value]);
    else if (Array.isArray(value.subfields))
      record.push([tag, value.ind1 ?? ' ', value.ind2 ?? ' ', ...flatSubfields(value.subfields)]);
  }
  if (record.length === 0) return;
  delete data.leader;
  delete data.fields;
  data.record = record;
}
