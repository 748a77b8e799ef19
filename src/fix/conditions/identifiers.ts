import type { ConditionDefinition, Test } from '../definition.ts';
import { isUri, isWebUri, readIsbn, readIssn } from '../identifiers.ts';
import { textOf } from '../values.ts';
import { every, trueExample } from './values.ts';

export const identifierConditions: ConditionDefinition[] = [
  {
    kind: 'condition',
    name: 'is_valid_isbn',
    arguments: ['path'],
    summary: 'The values are ISBNs of a registered range, with the right check digit.',
    example: trueExample('is_valid_isbn(isbn)', { isbn: '0596002815' }),
    prepare: (_, path) => everyText(path, (text) => readIsbn(text)?.checks === true),
  },
  {
    kind: 'condition',
    name: 'is_valid_issn',
    arguments: ['path'],
    summary: 'The values are ISSNs with the right check digit.',
    example: trueExample('is_valid_issn(issn)', { issn: '0028-0836' }),
    prepare: (_, path) => everyText(path, (text) => Boolean(readIssn(text))),
  },
  {
    kind: 'condition',
    name: 'is_valid_orcid',
    arguments: ['path'],
    summary: 'The values have the form of a bare ORCID iD. As in Catmandu, the check digit is not tested.',
    example: trueExample('is_valid_orcid(orcid)', { orcid: '0000-0001-2345-672X' }),
    prepare: (_, path) => everyText(path, (text) => /^(?:\d{4}-){3}\d{3}[0-9X]$/.test(text)),
  },
  {
    kind: 'condition',
    name: 'is_uri',
    arguments: ['path'],
    summary: 'The values are URIs of any scheme, in ASCII.',
    example: trueExample('is_uri(link)', { link: 'urn:isbn:0596002815' }),
    prepare: (_, path) => everyText(path, isUri),
  },
  {
    kind: 'condition',
    name: 'is_web_uri',
    arguments: ['path'],
    summary: 'The values are `http` or `https` URIs.',
    example: trueExample('is_web_uri(link)', { link: 'https://example.org/7' }),
    prepare: (_, path) => everyText(path, (text) => isWebUri(text, ['http', 'https'])),
  },
  {
    kind: 'condition',
    name: 'is_http_uri',
    arguments: ['path'],
    summary: 'The values are `http` URIs.',
    example: trueExample('is_http_uri(link)', { link: 'http://example.org/7' }),
    prepare: (_, path) => everyText(path, (text) => isWebUri(text, ['http'])),
  },
  {
    kind: 'condition',
    name: 'is_https_uri',
    arguments: ['path'],
    summary: 'The values are `https` URIs.',
    example: trueExample('is_https_uri(link)', { link: 'https://example.org/7' }),
    prepare: (_, path) => everyText(path, (text) => isWebUri(text, ['https'])),
  },
];

function everyText(path: string, test: (text: string) => boolean): Test {
  return every(path, (value) => test(textOf(value) ?? ''));
}
