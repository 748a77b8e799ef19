import { setFlagsFromString } from 'node:v8';
import oxigraph from 'oxigraph';
import { messageOf, UserError } from '../../support/errors.ts';
import { cutShort, type RawRecord, refuseIso2022Jp, type Splitter } from '../reader.ts';
import { SaxesParser } from '../xml/saxes.ts';
import { ArefEncoder, Graph } from './graph.ts';

const MAX_BYTES = 512 * 1024 * 1024;
const MAX_STATEMENTS = 5_000_000;
const ESCAPE = 0x1b;
const SPLIT = 'Split it into files that each hold whole descriptions';

/** Makes a splitter that gives all records at the end, because a subject's statements may be anywhere in the file. */
export function graphSplitter(head: string, title: string, mediaType: string): Splitter {
  const chunks: Buffer[] = [];
  let size = 0;
  return {
    push(chunk: Buffer): RawRecord[] {
      chunks.push(size === 0 && head.startsWith('\ufeff') ? chunk.subarray(3) : chunk);
      if (chunk.includes(ESCAPE)) refuseIso2022Jp(chunk.toString('latin1'));
      size += chunk.length;
      if (size <= MAX_BYTES) return [];
      throw new UserError(`it is larger than the limit of ${MAX_BYTES / 1024 / 1024} MB for a file of RDF. ${SPLIT}.`);
    },
    end: () => recordsIn(chunks, head, title, mediaType),
  };
}

function recordsIn(chunks: Buffer[], head: string, title: string, mediaType: string): RawRecord[] {
  if (title === 'RDF/XML') checkWholeXml(chunks);
  // Reading a term's properties calls into WebAssembly, and Node 20 sometimes aborts when it has inlined such calls.
  setFlagsFromString('--no-turbo-inline-js-wasm-calls');
  const encoder = new ArefEncoder(head);
  const graph = new Graph(encoder);
  let count = 0;
  try {
    // Parsing is lenient, so that one IRI with a space does not fail the file. Terms are checked when they are mapped.
    const parsed = oxigraph.parse(chunks.splice(0), { format: mediaType, lenient: true });
    const quads = parsed[Symbol.iterator]();
    for (let step = quads.next(); !step.done; step = quads.next()) {
      const quad = step.value;
      if (++count > MAX_STATEMENTS) {
        throw new UserError(
          `it has more than the limit of ${MAX_STATEMENTS.toLocaleString('en')} statements. ${SPLIT}.`,
        );
      }
      const { subject, predicate, object } = quad;
      const property = predicate.value;
      // JSON-LD says to ignore a key that the context does not define, but the lenient parser gives it as a predicate.
      if (title === 'JSON-LD' && !property.includes(':')) count--;
      else graph.add(encoder.subject(subject), encoder.predicate(property), encoder.object(object));
      free(step, quad, subject, predicate, object);
    }
  } catch (error) {
    throw error instanceof UserError ? error : explain(title, messageOf(error));
  }
  if (count === 0 && title === 'JSON-LD' && !/"@graph"\s*:\s*\[\s*\]/.test(head)) {
    throw new UserError('as JSON-LD it holds no statements. To read it as plain JSON, give "json" as the format.');
  }
  return graph.rawRecords();
}

function explain(title: string, message: string): UserError {
  if (/remote context/i.test(message)) {
    return new UserError(
      'its "@context" is the address of another document, which is never fetched. ' +
        'Put the context itself in the file, or give "json" as the format to read it as plain JSON.',
    );
  }
  return new UserError(`it cannot be read as ${title}: ${message.replace(/\.$/, '')}.`);
}

/** Frees Oxigraph's terms. Otherwise WebAssembly's memory grows, and each growth costs a full garbage collection. */
function free(...objects: object[]): void {
  for (const object of objects) (object as { free(): void }).free();
}

/** Refuses truncated XML, which Oxigraph's RDF/XML parser does not notice. */
export function checkWholeXml(chunks: Uint8Array[]): void {
  const xml = new SaxesParser();
  const decoder = new TextDecoder();
  xml.on('error', (error) => {
    // Other errors are left to Oxigraph, which, unlike this parser, knows the entities that the file declares.
    if (/unclosed tag|unexpected end/.test(error.message)) throw cutShort('its root element is never closed');
  });
  for (const chunk of chunks) xml.write(decoder.decode(chunk, { stream: true }));
  xml.close();
}
