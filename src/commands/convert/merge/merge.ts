import { setImmediate } from 'node:timers/promises';
import type { Batch } from '../../../formats/read.ts';
import { MAX_RECORD_BYTES, type RawRecord, TOO_LARGE } from '../../../formats/reader.ts';
import { quoted } from '../../../pipeline/report.ts';
import type { Warn } from '../../../support/errors.ts';
import { linesOf } from '../../../support/serialiser.ts';
import { type Group, Groups } from './groups.ts';
import { MergedRecord } from './union.ts';

const BATCH_BYTES = 256 * 1024;

/** Takes what `keysStep` wrote, and gives the merged records as the input of another conversion. */
export async function* merged(lines: AsyncIterable<Uint8Array>, path: string, warn: Warn): AsyncGenerator<Batch> {
  const groups = new Groups();
  try {
    let [records, keyless] = [0, 0];
    for await (const chunk of lines) {
      for (const line of linesOf(chunk)) {
        const tab = line.indexOf('\t');
        const keys = JSON.parse(line.slice(0, tab));
        groups.add(keys, line.slice(tab + 1));
        records++;
        if (keys.length === 0) keyless++;
      }
    }
    if (records > 0 && keyless === records) warn('No record has a value for --merge-by, so none was merged', path);

    let batch: Batch = { file: 'the merged records', format: 'jsonl', before: 0, rawRecords: [] };
    let size = 0;
    for (const group of groups) {
      const raw = rawRecordOf(group);
      batch.rawRecords.push(raw);
      size += raw.bytes.length;
      if (size < BATCH_BYTES) continue;
      const before = batch.before + batch.rawRecords.length;
      yield batch;
      batch = { ...batch, before, rawRecords: [] };
      size = 0;
      // The event loop needs a turn to notice Ctrl-C.
      await setImmediate();
    }
    yield batch;
  } finally {
    groups.close();
  }
}

function rawRecordOf({ key, records }: Group): RawRecord {
  if (key === undefined) return { bytes: Buffer.from([...records].join('')) };
  const record = new MergedRecord(key);
  for (const json of records) {
    record.add(JSON.parse(json));
    if (record.size > MAX_RECORD_BYTES)
      return { bytes: Buffer.alloc(0), fault: `merged by ${quoted(key)}, ${TOO_LARGE}` };
  }
  return { bytes: Buffer.from(JSON.stringify(record.result())) };
}
