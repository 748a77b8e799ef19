// Oxigraph 0.5.11 reads arithmetic from the right, so that `?part / ?whole * 100` divides by `?whole * 100`. This file
// adds the brackets that make it read from the left, as SPARQL does.
import { parse, partsOf, spanOf, type Tree } from './service/syntax.ts';

const LEVELS: Record<string, number> = { '+': 1, '-': 1, '*': 2, '/': 2 };

interface Operation {
  operator?: string;
  args?: Operation[];
  value?: string;
  loc: object;
}

export function bracketed(text: string): string {
  let tree: Tree;
  try {
    tree = parse(text);
  } catch {
    // Oxigraph reports any mistake. It also takes some syntax that is not SPARQL 1.1.
    return text;
  }
  const levelOf = (part?: Operation): number | undefined => (part?.args ? LEVELS[part.operator ?? ''] : undefined);
  const firstOf = (part: Operation): Operation => (levelOf(part) ? firstOf(part.args?.[0] as Operation) : part);
  const brackets = (partsOf(tree) as Operation[]).flatMap((part): [number, string][] => {
    const left = part.args?.[0];
    if (!left || !levelOf(part) || levelOf(left) !== levelOf(part)) return [];
    const { start, end } = spanOf(left);
    // In `?a -1 * 2` the sign is the operator before the product, though the parser counts it as part of the number.
    const isOperator = /[-+]/.test(text[start] ?? '') && /^[\d.]/.test(firstOf(left).value ?? '');
    return [
      [isOperator ? start + 1 : start, '('],
      [end, ')'],
    ];
  });
  let [result, at] = ['', 0];
  for (const [position, bracket] of brackets.sort(([a], [b]) => a - b)) {
    result += text.slice(at, position) + bracket;
    at = position;
  }
  return result + text.slice(at);
}
