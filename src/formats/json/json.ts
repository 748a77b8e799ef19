import { messageOf, UserError } from '../../support/errors.ts';
import { type DataRecord, isObject } from '../../support/record.ts';
import type { Serialiser } from '../../support/serialiser.ts';
import { asBuffer, type RawRecord, type Reader, type ReadOptions, textOf } from '../reader.ts';
import { plainWriter } from '../writable.ts';
import { isJsonLines, JsonLinesSplitter, JsonSplitter } from './split.ts';

const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export const jsonReader: Reader = {
  title: 'JSON',
  recognises: (head: Buffer) => /^(?:\{|\[\s*[{\]])/.test(head.toString().trimStart()),
  splitter: (head: Buffer, { element }: ReadOptions = {}) =>
    !element && isJsonLines(head) ? new JsonLinesSplitter() : new JsonSplitter(element),
  parse: parseObject,
  identify: ({ bytes }: RawRecord) => /"_id"\s*:\s*"([^"\\\ufffd]+)"\s*[,}]/.exec(asBuffer(bytes).toString())?.[1],
};

export const jsonlReader: Reader = {
  ...jsonReader,
  title: 'JSON Lines',
  recognises: isJsonLines,
  splitter: (_: Buffer, { element }: ReadOptions = {}) =>
    element ? new JsonSplitter(element) : new JsonLinesSplitter(),
};

export const jsonWriter: Serialiser<DataRecord> = {
  head: '[',
  separator: ',',
  tail: '\n]\n',
  write: (record: DataRecord) => `\n${JSON.stringify(record)}`,
};

export const jsonlWriter = plainWriter((record) => `${JSON.stringify(record)}\n`);

export function parseObject(raw: RawRecord): DataRecord {
  const text = textOf(raw);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError(`it is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
  if (!isObject(value)) throw new UserError('it is not a JSON object');
  return LONG_NUMBER.test(text) ? JSON.parse(text.replace(STRING_OR_NUMBER, quoteIfInexact)) : value;
}

/** Turns a long integer into text. Alma's identifiers have more digits than a JavaScript number keeps. */
function quoteIfInexact(token: string): string {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}
