import { Readable } from 'node:stream';
import { convert } from '../../src/commands/convert/convert.ts';
import { defaultMapping } from '../../src/commands/mapping-options.ts';
import { readBatches } from '../../src/formats/read.ts';
import { Report } from '../../src/pipeline/report.ts';

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Starts a conversion in this process. `said` collects the skipped records. */
export function converting(input, task, { fix, ...mapping } = {}) {
  const said = [];
  const report = new Report((line) => said.push(line));
  const scripts = fix === undefined ? defaultMapping().scripts : [{ text: fix }];
  const settings = { ...defaultMapping(), scripts, ...mapping };
  const conversion = {
    scripts: fix === undefined ? 'bundled' : 'given',
    baseUrl: 'http://example.org',
    delivery: {},
    ...task,
  };
  const batches = readBatches('input', Readable.from([Buffer.from(input)]));
  return { bytes: convert(settings, conversion, batches, report), report, said };
}

export async function textFrom(bytes) {
  const chunks = [];
  for await (const chunk of bytes) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}
