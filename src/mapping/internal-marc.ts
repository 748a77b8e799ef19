import type { CompiledCall } from '../fix/definition.ts';
import { marcRead, trace } from '../fix/flow.ts';
import type { MarcPath } from '../fix/marc/path.ts';

/** Without these, MARC is no record. They are public in any case, as its type and in its ARK. */
const ALWAYS_SHOWN = ['LDR', '001'];

/** The MARC paths whose text the scripts put into the model's internal fields. */
export function marcOfInternalFields(calls: readonly CompiledCall[], internal: string[]): string[] {
  if (internal.length === 0) return [];
  const paths = trace(calls, marcRead, { throughConditions: false })
    .filter(({ writes }) => writes.flat().some((key) => internal.includes(key)))
    .flatMap(({ sources }) => [...sources]);
  return [...new Set(paths.filter(({ tag }) => !ALWAYS_SHOWN.includes(tag)).map(textOfPath))].sort();
}

function textOfPath({ tag, ind1 = '', ind2 = '', codes = '' }: MarcPath): string {
  return `${tag}[${ind1},${ind2}]${codes}`;
}
