import { DataFactory, type Term } from 'n3';
import { type Part, withYears } from './years.ts';

/** Rewrites a parsed query so that Comunica answers it over several sources as it would over one graph. */
export function overOneGraph(given: unknown): unknown {
  if (Array.isArray(given)) return given.map(overOneGraph);
  if (typeof given !== 'object' || given === null || 'termType' in given) return given;
  const part = given as Part;
  if (part.type === 'service' || part.type === 'values') return part;
  if (part.type === 'bgp') return part.patterns?.length ? guarded(part, part.patterns) : part;
  if (part.type !== 'path')
    return withYears(Object.fromEntries(Object.entries(part).map(([key, one]) => [key, overOneGraph(one)])));
  const { type, input = [] } = part.predicate as Part;
  if (type !== 'alt') return guarded(part, [part]);
  return { type: 'union', input: input.map((predicate) => overOneGraph({ ...part, predicate })) };
}

function guarded(part: Part, patterns: Part[]): unknown {
  const terms = patterns.flatMap(
    ({ subject, predicate, object, graph }) => [subject, predicate, object, graph] as Term[],
  );
  const names = new Set(terms.flatMap((term) => (term.termType === 'Variable' ? term.value : [])));
  const variables = [...names].map((name) => DataFactory.variable(name));
  // Comunica matches a triple once for each source that has it, so repeated solutions are removed.
  const once = (input: unknown): unknown => ({ type: 'distinct', input: { type: 'project', input, variables } });
  // Version 4.5 drops a whole SELECT if no source has one of its patterns, even one under MINUS or COUNT. It never
  // drops a union, so the pattern is put in one whose second branch has no rows.
  const inUnion = (input: unknown): unknown => ({
    type: 'union',
    input: [input, { type: 'values', variables, bindings: [] }],
  });
  // A path with * or ? has solutions even when no source has its property.
  const mayBeEmpty = (part.predicate as Part | undefined)?.type?.startsWith('ZeroOr');
  return mayBeEmpty ? once(inUnion(part)) : inUnion(once(part));
}
