import type { ConditionDefinition, Test } from '../definition.ts';
import { readIsbn, readIssn } from '../functions/identifiers.ts';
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

function isUri(text: string): boolean {
  if (/^[^:]*:\/{4}/.test(text)) return false;
  return /^[a-z][a-z0-9+.-]*:[\w:/?#[\]@!$&'()*+,;=.~%-]*$/i.test(text) && !/%(?![0-9a-f]{2})/i.test(text);
}

const LABEL = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/i;

/** Whether the text is a URI of one of the schemes, whose host is an IPv4 address or a full domain name. */
function isWebUri(text: string, schemes: string[]): boolean {
  const [, scheme = '', host = ''] = /^(\w+):\/\/([^/?#:]+)(?::[0-9]+)?(?:[/?#]|$)/.exec(text) ?? [];
  if (!schemes.includes(scheme.toLowerCase()) || !isUri(text)) return false;
  const labels = host.replace(/\.$/, '').split('.');
  if (labels.length === 4 && labels.every((label) => /^(?:0|[1-9][0-9]*)$/.test(label) && Number(label) < 256))
    return true;
  return (
    labels.length > 1 &&
    labels.every((label) => LABEL.test(label)) &&
    /^(?:[a-z]{2,}|xn--.+)$/i.test(labels.at(-1) ?? '')
  );
}
