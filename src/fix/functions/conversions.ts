import { compileArefQuery } from '../../rdf/aref/query.ts';
import { type DataRecord, isObject, type Value } from '../../support/record.ts';
import type { FunctionDefinition } from '../definition.ts';
import { flatSubfields, subfieldObjects } from '../marc/copies.ts';
import { fieldsToXml, xmlToFields } from '../marc/xml.ts';
import { changeLists, changeText, compilePath } from '../path.ts';
import { asText, objectFromPairs, textOf } from '../values.ts';

export const conversionFunctions: FunctionDefinition[] = [
  {
    kind: 'function',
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
    kind: 'function',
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
    kind: 'function',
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
];

function isControlTag(tag: string): boolean {
  return tag === 'FMT' || tag.startsWith('00');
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
