import { isJsonLines, jsonReader, outlineOf } from '../json/json.ts';
import type { Reader, Splitter } from '../reader.ts';
import { namesIn } from '../xml/any.ts';

const RESOURCE = '(?:<[^<>\\s]*>|_:[^\\s<]+)';
const TRIPLE = `^${RESOURCE}\\s*<[^<>\\s]*>\\s*(?:${RESOURCE}|"(?:[^"\\\\]|\\\\.)*"(?:@[\\w-]+|\\^\\^<[^<>]*>)?)\\s*`;
const TRIPLE_LINE = new RegExp(`${TRIPLE}\\.$`);
const QUAD_LINE = new RegExp(`${TRIPLE}${RESOURCE}\\s*\\.$`);
const TURTLE_START =
  /^(?:@prefix\s|@base\s|prefix\s+[\w.-]*:\s*<|base\s+<|(?:<\w+:[^<>\s]*>|_:\S+|\[\])\s+(?:<\w+:\/\/|a\s|\{))/i;

// TriG is a superset of Turtle, and N-Quads of N-Triples, so the parser of the superset reads both of each pair.
export const turtleReader = rdfReader('Turtle', 'application/trig', isTurtle);
export const trigReader = rdfReader('TriG', 'application/trig', isTurtle);

export const ntriplesReader = rdfReader('N-Triples', 'application/n-quads', (head) => {
  const lines = firstLines(head);
  return lines.length > 0 && lines.every((line) => TRIPLE_LINE.test(line));
});

export const nquadsReader = rdfReader('N-Quads', 'application/n-quads', (head) =>
  firstLines(head).some((line, _, [first = '']) => /^[<_]/.test(first) && QUAD_LINE.test(line)),
);

export const rdfxmlReader = rdfReader('RDF/XML', 'application/rdf+xml', (head) => {
  const names = head.includes('RDF') ? namesIn(head) : [];
  return names[0] === 'RDF' && !names.includes('datafield');
});

/** Reads JSON-LD. A file with a remote context, such as a IIIF manifest, is left to the more useful JSON reader. */
export const jsonldReader = rdfReader('JSON-LD', 'application/ld+json', (head) => {
  const outline = head.includes('"@') ? outlineOf(head) : '';
  if (outline === '' || isJsonLines(head) || /"@context"\s*:\s*(\[\s*)?"/.test(head.toString())) return false;
  const isExpanded = outline.includes('"@id":') && /"https?:[^"]+":\[/.test(outline);
  return isExpanded || /"@context":[{[]|"@graph":/.test(outline);
});

function rdfReader(title: string, mediaType: string, recognises: Reader['recognises']): Reader {
  return {
    ...jsonReader,
    title,
    recognises,
    async splitter(head: Buffer): Promise<Splitter> {
      const { graphSplitter } = await import('./split.ts');
      return graphSplitter(head.toString(), title, mediaType);
    },
  };
}

function isTurtle(head: Buffer): boolean {
  const lines = firstLines(head);
  return TURTLE_START.test(lines.join(' ')) || TRIPLE_LINE.test(lines[0] ?? '');
}

/** Gives up to a hundred lines from the start of a file, leaving out blank lines and comments. */
function firstLines(head: Buffer): string[] {
  const text = head.toString().trimStart();
  if (!/^[#@<_[pb]/i.test(text)) return [];
  const lines = text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
  return lines.slice(0, 100);
}
