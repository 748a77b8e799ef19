import { pathToFileURL } from 'node:url';
import { unpack } from '../../formats/unpack.ts';
import { SYNTAXES, type Syntax } from '../../rdf/syntaxes.ts';
import { bytesOf, STANDARD_INPUT } from '../../sources/files.ts';
import { messageOf, UserError } from '../../support/errors.ts';

export type RdfSyntax = Omit<Syntax, 'serialiser'>;

/** The keys are the names that `--from` takes. */
export const RDF_SYNTAXES = {
  ...SYNTAXES,
  nquads: { title: 'N-Quads', mediaType: 'application/n-quads', extension: 'nq' },
  trig: { title: 'TriG', mediaType: 'application/trig', extension: 'trig' },
} satisfies Record<string, RdfSyntax>;

const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

export function syntaxNamed(path: string, syntaxes: Record<string, RdfSyntax> = RDF_SYNTAXES): RdfSyntax | undefined {
  const name = path.toLowerCase().replace(/\.gz$/, '');
  return Object.values(syntaxes).find(({ extension }) => name.endsWith(`.${extension}`));
}

/** RDF that has blank nodes of its own. Its chunks must be read before the next document is asked for. */
export interface RdfDocument {
  name: string;
  syntax: RdfSyntax;
  base?: string;
  /** Whether a conversion of ours wrote it. It is then N-Triples that need no checking, in chunks of whole lines. */
  isConverted?: boolean;
  chunks: AsyncGenerator<Uint8Array>;
}

/** Opens a file, or each file in an archive. */
export async function* rdfDocuments(path: string, syntax: RdfSyntax): AsyncGenerator<RdfDocument> {
  for await (const { name, bytes } of unpack(path === STANDARD_INPUT ? 'standard input' : path, bytesOf(path))) {
    yield { name, syntax, base: pathToFileURL(path).href, chunks: withoutMark(bytes) };
  }
}

async function* withoutMark(bytes: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
  let isFirst = true;
  for await (const chunk of bytes) {
    const isMarked = isFirst && BYTE_ORDER_MARK.equals(chunk.subarray(0, BYTE_ORDER_MARK.length));
    const rest = isMarked ? chunk.subarray(BYTE_ORDER_MARK.length) : chunk;
    isFirst = false;
    if (rest.length > 0) yield rest;
  }
}

export function unreadable({ name, syntax }: RdfDocument, error: unknown): UserError {
  return new UserError(`${name} cannot be read as ${syntax.title}: ${messageOf(error)}`);
}
