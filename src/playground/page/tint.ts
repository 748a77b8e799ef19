// Syntax colouring, a line at a time. Nothing depends on it, so it may be wrong about unusual text.
import { element } from './dom.ts';

const MAX_LINE = 2000;

/** The name of each group is a class in playground.css. */
const PATTERNS = {
  fix: /(?<aside>(?<=^|\s)#.*)|(?<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|(?<word>^\s*(?:if|unless|elsif|else|end|do|doset|select|reject)\b)|(?<name>\b\w+(?=\())/g,
  mrk: /(?<name>^=\w{3})|(?<word>\$\w)/g,
  xml: /(?<aside><[^<>]*>)/g,
  json: /(?<name>"(?:\\.|[^"\\])*"(?=\s*:))|(?<plain>"(?:\\.|[^"\\])*")|(?<aside>[[\]{},])/g,
  turtle: /(?<text>"(?:\\.|[^"\\])*")|(?<plain><[^<>]*>)|(?<name>^ {2}\S+)/g,
};

export type Syntax = keyof typeof PATTERNS | 'plain';

export function syntaxOfRecords(text: string): Syntax {
  const first = /\S/.exec(text)?.[0] ?? '';
  return ({ '<': 'xml', '=': 'mrk', '{': 'json', '[': 'json' } as Record<string, Syntax>)[first] ?? 'plain';
}

export function tinted(line: string, syntax: Syntax): (Node | string)[] {
  if (syntax === 'plain' || line.length > MAX_LINE) return [line];
  const parts: (Node | string)[] = [];
  let end = 0;
  for (const { 0: found, index, groups = {} } of line.matchAll(PATTERNS[syntax])) {
    const name = Object.keys(groups).find((group) => groups[group] !== undefined);
    parts.push(line.slice(end, index), element('span', `tint-${name}`, found));
    end = index + found.length;
  }
  return [...parts, line.slice(end)];
}
