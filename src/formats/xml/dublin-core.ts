import type { DataRecord } from '../../support/record.ts';
import { namesIn, objectOf, xmlFormat } from './any.ts';
import { childrenOf, type Element, textWithin } from './element.ts';

export const dublinCoreReader = xmlFormat('Dublin Core', isDublinCore, { element: 'dc', recordOf });

function isDublinCore(head: Buffer): boolean {
  const names = namesIn(head);
  const isMarc = names.includes('leader') || names.includes('datafield');
  // A page of a harvest may begin with nothing but deletions.
  const isAsked = names[0] === 'OAI-PMH' && /<request\s[^>]*metadataPrefix=["']oai_dc["']/.test(head.toString());
  return !isMarc && (isAsked || (names.includes('dc') && head.includes('openarchives.org/OAI/2.0/oai_dc')));
}

function recordOf(dc: Element, oaiIdentifier: string | undefined): DataRecord {
  const [own] = childrenOf(dc, 'identifier').map((one) => textWithin(one).trim());
  return { _id: oaiIdentifier ?? own ?? null, _format: 'oai_dc', dc: objectOf(dc, new Set()) };
}
