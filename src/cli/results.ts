import { BYTE_ORDER_MARK } from '../support/csv-writer.ts';
import { writeOutput } from './output.ts';
import { withoutControls } from './terminal.ts';

const CHUNK_LENGTH = 65_536;

export function isTerminal(output: string | undefined): boolean {
  return !isFile(output) && process.stdout.isTTY === true;
}

function isFile(output: string | undefined): boolean {
  return output !== undefined && output !== '-';
}

/** Writes what `stats` or `query` found. Files and pipes get each value exactly; a terminal gets nothing to act on. */
export function writeResults(texts: Iterable<string>, format: string, output: string | undefined): Promise<void> {
  const bytesOf = (text: string): Buffer => Buffer.from(isTerminal(output) ? withoutControls(text) : text);
  function* chunks(): Generator<Buffer> {
    // A file is for a spreadsheet, and a pipe for a program that would take the mark for part of a name.
    let chunk = format === 'csv' && isFile(output) ? BYTE_ORDER_MARK : '';
    for (const text of texts) {
      chunk += text;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield bytesOf(chunk);
      chunk = '';
    }
    yield bytesOf(chunk);
  }
  return writeOutput(chunks(), output);
}

/** The format that the name of the output asks for, of those given by their extensions. */
export function formatNamed(output: string | undefined, formats: Record<string, string>): string | undefined {
  const extension = /\.(\w+)$/.exec(output?.toLowerCase().replace(/\.gz$/, '') ?? '')?.[1] ?? '';
  return Object.hasOwn(formats, extension) ? formats[extension] : undefined;
}
