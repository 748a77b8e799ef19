// Solr's JSON update commands. A batch is one object whose keys "add" and "delete" repeat, and so keep their order.

import { asBuffer } from '../../../formats/reader.ts';
import type { Warn } from '../../../support/errors.ts';
import type { DataRecord } from '../../../support/record.ts';
import { linesOf } from '../../../support/serialiser.ts';
import { ownFields, picaFields, type Scalar, scalarsOf, taggedSubfields, UNFILLED, valueAt } from './flat.ts';

/** These fields say what a record is called and how it was read, and are not part of its content. */
const UNINDEXED = ['id', '_id', '_format'];

type Add = (id: string, record: DataRecord, parts?: DataRecord[]) => string;

/**
 * Prepares to write the command that adds a record, as a line. Its parts are child documents, which Solr replaces and
 * deletes with their parent. A delete by query would have to be sent for every record, in case it once had parts.
 */
export function solrAdder(fields: string[] | undefined): Add {
  const chosen = fields?.map((name) => [name, valueAt(name)] as const);
  const documentOf = (id: string, record: DataRecord): Record<string, unknown> => {
    // The name of a Solr field should have no $ or @, nor begin with a digit.
    const prefix = picaFields(record) ? 'pica_' : 'marc_';
    const found = chosen?.map(([name, find]) => [name, find(record)] as const) ?? [
      ...ownFields(record),
      ...[...taggedSubfields(record)].map(([name, texts]) => [prefix + name.replace(/[$@]/g, '_'), texts] as const),
    ];
    const doc = new Map<string, Scalar | Scalar[]>([['id', id]]);
    for (const [name, value] of found) {
      const values = scalarsOf(value);
      if (values.length === 0 || UNINDEXED.includes(name)) continue;
      doc.set(name, Array.isArray(value) ? values : (values[0] as Scalar));
    }
    return Object.fromEntries(doc);
  };
  return (id, record, parts = []) => {
    const doc = documentOf(id, record);
    if (parts.length > 0) doc._parts = parts.map((part) => documentOf(String(part._id), part));
    return `"add":{"doc":${JSON.stringify(doc)}}\n`;
  };
}

export function solrDelete(id: string): string {
  return `"delete":{"id":${JSON.stringify(id)}}\n`;
}

/** Passes the commands on, and then warns of the names that no document had. */
export async function* checkingFields(
  commands: AsyncIterable<Uint8Array>,
  fields: string[],
  warn: Warn,
): AsyncGenerator<Uint8Array> {
  let unseen = fields.filter((name) => !UNINDEXED.includes(name));
  for await (const chunk of commands) {
    unseen = unseen.filter((name) => !asBuffer(chunk).includes(`,${JSON.stringify(name)}:`));
    yield chunk;
  }
  for (const name of unseen) warn(UNFILLED, name);
}

/** Writes all the commands as one batch, with a line for each. */
export async function* solrUpdate(commands: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let before = '{\n';
  for await (const chunk of commands) {
    if (chunk.length === 0) continue;
    yield Buffer.from(before + linesOf(chunk).join(',\n'));
    before = ',\n';
  }
  yield Buffer.from(before === ',\n' ? '\n}\n' : '{}\n');
}

/** Writes batches of at most `size` commands, each on one line. */
export async function* solrBatches(commands: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<Uint8Array> {
  let batch: Uint8Array[] = [];
  const close = (): Uint8Array => Buffer.concat([...batch, Buffer.from('}\n')]);
  for await (const chunk of commands) {
    for (const line of linesOf(chunk)) {
      if (batch.push(Buffer.from((batch.length > 0 ? ',' : '{') + line)) < size) continue;
      yield close();
      batch = [];
    }
  }
  if (batch.length > 0) yield close();
}
