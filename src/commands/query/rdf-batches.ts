// Reads RDF for the index on disk. Oxigraph parses the users' files, so that both engines accept the same ones.
import { setFlagsFromString } from 'node:v8';
import * as web from 'oxigraph/web.js';
import { type Batch, batchOf } from '../../channels/sparql/disk/batch.ts';
import { makeLiteral } from '../../rdf/literal.ts';
import { type Literal, type Term, type Triple, XSD } from '../../rdf/terms.ts';
import { UserError } from '../../support/errors.ts';
import { linesOf } from '../../support/serialiser.ts';
import { oxigraph } from './memory-graph.ts';
import { type RdfDocument, unreadable } from './rdf-files.ts';

/** Larger batches repeat fewer terms, and take more memory. */
const CHARACTERS_PER_BATCH = 2 ** 24;
const LINES_PER_STEP = 1000;
/** Matches the start of a line of N-Quads as we and Oxigraph write it, unless it has a term of RDF 1.2. */
const STATEMENT = /^([^ ]+) <([^>]*)> (?:(<[^<>]*>|_:[^ ]+)|(".*")(?:@(\w+(?:-\w+)*)|\^\^<([^>]*)>)?)(?: [^"]*)?$/s;

interface Freeable {
  free(): void;
}

/** The package's declarations leave this function out of its exports. */
const { parse } = web as unknown as {
  parse(input: AsyncIterable<Uint8Array>, options: object): AsyncIterable<Freeable>;
};

export async function* batchesOf(documents: AsyncIterable<RdfDocument>): AsyncGenerator<Batch> {
  let triples: Triple[] = [];
  let [number, length] = [0, 0];
  for await (const document of documents) {
    const prefix = `_:d${number++}`;
    for await (const lines of document.isConverted ? convertedLines(document) : parsedLines(document)) {
      for (const line of lines) {
        triples.push(tripleOf(line, prefix) ?? refuse(document));
        length += line.length;
      }
      if (length < CHARACTERS_PER_BATCH) continue;
      yield batchOf([triples]);
      [triples, length] = [[], 0];
    }
  }
  yield batchOf([triples]);
}

async function* convertedLines({ chunks }: RdfDocument): AsyncGenerator<string[]> {
  for await (const chunk of chunks) yield linesOf(chunk);
}

async function* parsedLines(document: RdfDocument): AsyncGenerator<string[]> {
  // The parser shares Oxigraph's WebAssembly, and Node 20 sometimes aborts when it has inlined calls into that.
  oxigraph();
  setFlagsFromString('--no-turbo-inline-js-wasm-calls');
  let failure: unknown;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      yield* document.chunks;
    } catch (error) {
      failure = error;
    }
  }
  let lines: string[] = [];
  try {
    const quads = parse(chunks(), { format: document.syntax.mediaType, base_iri: document.base })[
      Symbol.asyncIterator
    ]();
    for (let step = await quads.next(); !step.done; step = await quads.next()) {
      const quad = step.value;
      // One line of text is much quicker to get from WebAssembly than three terms are.
      lines.push(quad.toString());
      quad.free();
      (step as unknown as Freeable).free();
      if (lines.length < LINES_PER_STEP) continue;
      yield lines;
      lines = [];
    }
  } catch (error) {
    failure ??= unreadable(document, error);
  }
  if (failure) throw failure;
  yield lines;
}

function tripleOf(line: string, blankPrefix: string): Triple | undefined {
  const [, subject, predicate, resource, quoted = '', language, datatype] = STATEMENT.exec(line) ?? [];
  if (subject === undefined || predicate === undefined) return undefined;
  const object: Term = resource
    ? resourceOf(resource, blankPrefix)
    : storedLiteral(quoted.includes('\\') ? JSON.parse(quoted) : quoted.slice(1, -1), language, datatype);
  return [resourceOf(subject, blankPrefix), predicate, object];
}

function resourceOf(written: string, blankPrefix: string): string {
  if (written.startsWith('<')) return written.slice(1, -1);
  const label = written.slice(2);
  // Every syntax of a result can write a label of letters and digits.
  return /^\w+$/.test(label) ? `${blankPrefix}x${label}` : `${blankPrefix}h${Buffer.from(label).toString('hex')}`;
}

/** Spells a literal as Oxigraph stores it. Unlike `makeLiteral`, it keeps control characters and unusual tags. */
export function storedLiteral(text: string, language?: string, datatype?: string): Literal {
  if (language) return { text, language: language.toLowerCase() };
  if (!datatype || datatype === `${XSD}string`) return { text };
  return (!/[\0-\x1f\ufffe\uffff]/.test(text) && makeLiteral(text, { datatype })) || { text, datatype };
}

function refuse({ name }: RdfDocument): never {
  throw new UserError(
    `${name} has a triple term or a text direction of RDF 1.2, which an index on disk cannot hold. ` +
      'To query it in memory, give --disk-above more megabytes than the files have when unpacked.',
  );
}
