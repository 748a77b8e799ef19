import type { Warn } from '../../support/errors.ts';
import type { DataRecord } from '../../support/record.ts';
import { marcRecord } from '../marc.ts';
import { asBuffer, type RawRecord, type Reader, textOf } from '../reader.ts';
import { parseFields } from './parse.ts';
import { quickParseFields } from './quick-parse.ts';
import { MarcXmlSplitter } from './split.ts';

const KNOWN_ELEMENT =
  /<(?:[\w.-]+:)?(?:leader|controlfield|datafield|collection|OAI-PMH|searchRetrieveResponse|bibs)[\s/>]/;
const CONTROL_NUMBER = /<(?:[\w.-]+:)?controlfield\s+tag=["']001["']\s*>([^<&\ufffd]+)<\//;

export const marcxmlReader: Reader = {
  title: 'MARC-XML',

  recognises(head: Buffer): boolean {
    const text = head.toString().trimStart();
    return text.startsWith('<') && KNOWN_ELEMENT.test(text);
  },

  splitter: () => new MarcXmlSplitter(),

  parse(raw: RawRecord, warn: Warn): DataRecord {
    const quick = raw.encoding ? undefined : quickParseFields(asBuffer(raw.bytes));
    return marcRecord(quick ?? parseFields(textOf(raw), raw.line ?? 1, warn));
  },

  identify: ({ bytes }: RawRecord) => CONTROL_NUMBER.exec(asBuffer(bytes).toString())?.[1],
};
