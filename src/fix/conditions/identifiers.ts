import type { ConditionDefinition } from '../definition.ts';
import { readIsbn, readIssn } from '../functions/identifiers.ts';
import { textOf } from '../values.ts';
import { every, trueExample, type ValueTest, valuesAre } from './values.ts';

const isIsbn = onText((text) => readIsbn(text)?.checks === true);
const isIssn = onText((text) => Boolean(readIssn(text)));
const isOrcid = onText((text) => /^(?:\d{4}-){3}\d{3}[0-9X]$/.test(text));
const webUriTest = (...schemes: string[]): ValueTest => onText((text) => isWebUri(text, schemes));

export const identifierConditions: ConditionDefinition[] = [
  valuesAre('is_valid_isbn', 'ISBNs of a registered range, with the right check digit', { isbn: '0596002815' }, isIsbn),
  valuesAre('is_valid_issn', 'ISSNs with the right check digit', { issn: '0028-0836' }, isIssn),
  {
    kind: 'condition',
    name: 'is_valid_orcid',
    arguments: ['path'],
    summary: 'The values have the form of a bare ORCID iD. As in Catmandu, the check digit is not tested.',
    example: trueExample('is_valid_orcid(orcid)', { orcid: '0000-0001-2345-672X' }),
    prepare: (_, path) => every(path, isOrcid),
  },
  valuesAre('is_uri', 'URIs of any scheme, in ASCII', { link: 'urn:isbn:0596002815' }, onText(isUri)),
  valuesAre('is_web_uri', '`http` or `https` URIs', { link: 'https://example.org/7' }, webUriTest('http', 'https')),
  valuesAre('is_http_uri', '`http` URIs', { link: 'http://example.org/7' }, webUriTest('http')),
  valuesAre('is_https_uri', '`https` URIs', { link: 'https://example.org/7' }, webUriTest('https')),
];

function onText(test: (text: string) => boolean): ValueTest {
  return (value) => test(textOf(value) ?? '');
}

function isUri(text: string): boolean {
  if (/^[^:]*:\/{4}/.test(text)) return false;
  return /^[a-z][a-z0-9+.-]*:[\w:/?#[\]@!$&'()*+,;=.~%-]*$/i.test(text) && !/%(?![0-9a-f]{2})/i.test(text);
}

const LABEL = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/i;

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
