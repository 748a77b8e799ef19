import { pathToFileURL } from 'node:url';
import { unpack } from '../../formats/unpack.ts';
import { SYNTAXES, type Syntax } from '../../rdf/syntaxes.ts';
import { bytesOf, STANDARD_INPUT } from '../../sources/files.ts';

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

/** Reads the bytes of a file, or of each file in an archive. */
export async function* rdfDocuments(
  path: string,
): AsyncGenerator<{ name: string; base: string; chunks: Uint8Array[] }> {
  for await (const { name, bytes } of unpack(path === STANDARD_INPUT ? 'standard input' : path, bytesOf(path))) {
    const chunks: Uint8Array[] = [];
    for await (const chunk of bytes) {
      const isMarked = chunks.length === 0 && BYTE_ORDER_MARK.equals(chunk.subarray(0, BYTE_ORDER_MARK.length));
      chunks.push(isMarked ? chunk.subarray(BYTE_ORDER_MARK.length) : chunk);
    }
    yield { name, base: pathToFileURL(path).href, chunks: chunks.filter((chunk) => chunk.length > 0) };
  }
}
