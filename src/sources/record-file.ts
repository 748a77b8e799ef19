import { appendFileSync } from 'node:fs';
import { fileError } from '../support/text-file.ts';

/** Adds records, each as one line of JSON, to the file in which a database or a website is gathered. */
export function appendRecords(path: string, records: string[]): void {
  try {
    appendFileSync(path, records.map((json) => `${json}\n`).join(''));
  } catch (error) {
    throw fileError(path, error);
  }
}
