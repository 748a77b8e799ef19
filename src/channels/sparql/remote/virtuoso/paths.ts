// A path such as rdfs:label? or skos:broader* also leads from a node to itself. Virtuoso loses that match if the node
// is a literal, such as a creator who is only a name. The functions here rewrite a query so that it is kept.
import type { Path, Pattern, PatternBgp, Term, TermVariable } from '@traqula/rules-sparql-1-1';
import { QueryError } from '../../query.ts';
import { alwaysBound, inScope, mentioned, partsOf } from '../../service/syntax.ts';
import { type PathTriple, triplesIn } from '../query-writer.ts';

/** Whether a path can match without taking a step. */
function mayStay(path: Path | TermVariable): boolean {
  if (path.type === 'term' || path.subType === '!') return false;
  if (path.subType === '?' || path.subType === '*') return true;
  return path.subType === '|' ? path.items.some(mayStay) : path.items.every(mayStay);
}

const pathOf = (subType: string, ...items: Path[]): Path => ({ type: 'path', subType, items }) as Path;
const goesBack = (path: unknown): boolean => partsOf(path).some(({ subType }) => subType === '^');
/** In an OPTIONAL, Virtuoso finds nothing for a path that has several steps with ?, * or +. */
const isSimple = (path: unknown): boolean =>
  partsOf(path).filter(({ subType = '' }) => /^[?*+]$/.test(subType)).length < 2;

/** Rewrites a/b? as a|a/b, and a/b* as a|a/b+, where the step may start from a literal that the path then keeps. */
export function withStepsSpelledOut(path: Path): Path {
  if (path.type === 'term' || path.subType !== '/') return path;
  let items: Path[] = [];
  for (const [place, step] of path.items.entries()) {
    const rest = path.items.slice(place + 1);
    const isOptional = step.type === 'path' && (step.subType === '?' || step.subType === '*');
    if (isOptional && !items.every(mayStay) && (rest.every(mayStay) || goesBack(rest))) {
      const start = items.length === 1 ? (items[0] as Path) : pathOf('/', ...items);
      const taken = step.subType === '*' ? pathOf('+', step.items[0]) : step.items[0];
      items = [pathOf('|', start, pathOf('/', start, taken))];
    } else items.push(step);
  }
  return items.length === 1 ? (items[0] as Path) : { ...path, items };
}

const nameOf = (term: Term): string | undefined =>
  term.subType === 'variable' ? term.value : term.subType === 'blankNode' ? `_:${term.label}` : undefined;
const bgpOf = (triples: PathTriple[]): Pattern =>
  ({
    type: 'pattern',
    subType: 'bgp',
    triples: triples.map(([subject, predicate, object]) => ({ type: 'triple', subject, predicate, object })),
  }) as PatternBgp;

/** Lists the variables that cannot be a literal in a group: subjects, and those that VALUES or BIND make an IRI. */
function resourcesIn(patterns: Pattern[]): (string | undefined)[] {
  return patterns.flatMap((pattern) => {
    if (pattern.subType === 'group') return resourcesIn(pattern.patterns);
    if (pattern.subType === 'bind') return pattern.expression.subType === 'namedNode' ? pattern.variable.value : [];
    if (pattern.subType === 'values')
      return mentioned(pattern.variables).filter((name) =>
        pattern.values.every((row) => row[name]?.subType === 'namedNode'),
      );
    const triples = pattern.subType === 'bgp' ? triplesIn(pattern.triples) : [];
    return triples.flatMap(([subject, path]) => (mayStay(path) || goesBack(path) ? [] : [nameOf(subject)]));
  });
}

/**
 * Rewrites a group and the groups within it, or refuses it. A path that may stay on a literal is put in an OPTIONAL
 * after the patterns that give one of its ends, because there Virtuoso keeps the row. `around` are the patterns that
 * the group is joined to, and `fresh` makes a variable.
 */
export function keepingLiterals(patterns: Pattern[], around: Pattern[], fresh: () => TermVariable): Pattern[] {
  const all = [...around, ...patterns];
  const resources = resourcesIn(all);
  const isResource = (end: Term): boolean =>
    end.subType === 'namedNode' || (end.subType !== 'literal' && resources.includes(nameOf(end)));
  const isRisky = ([subject, path, object]: PathTriple): boolean =>
    mayStay(path) && ![subject, object].some(isResource);
  const done: Pattern[] = [];
  const within = (pattern: Pattern): Pattern => {
    if (pattern.subType === 'optional' && startsFrom(done, pattern.patterns)) return pattern;
    if (pattern.subType === 'union') return { ...pattern, patterns: pattern.patterns.map(within) } as Pattern;
    if (pattern.subType !== 'group' && pattern.subType !== 'optional') return pattern;
    return { ...pattern, patterns: keepingLiterals(pattern.patterns, all, fresh) } as Pattern;
  };
  for (const pattern of patterns) {
    const triples = pattern.subType === 'bgp' ? triplesIn(pattern.triples) : [];
    const risky = triples.filter(isRisky);
    const safe = triples.filter((triple) => !risky.includes(triple));
    if (risky.length === 0) done.push(within(pattern));
    else if (safe.length > 0) done.push(bgpOf(safe));
    for (const triple of risky) done.push(...fromKnownEnd(triple, done, fresh()));
  }
  return done;
}

/** Whether an OPTIONAL is one triple from a known variable to a new one, with any filters. Virtuoso gets that right. */
function startsFrom(before: Pattern[], optional: Pattern[]): boolean {
  const [only, ...more] = optional.filter(({ subType }) => subType !== 'filter');
  const [triple, ...others] = only?.subType === 'bgp' ? triplesIn(only.triples) : [];
  if (!triple || more.length + others.length > 0) return false;
  const [subject, path, object] = triple;
  return isSimple(path) && isKnown(subject, before) && isNew(object, before);
}

const isKnown = (end: Term, before: Pattern[]): boolean =>
  end.subType === 'variable' && alwaysBound(before).includes(end.value);
const isNew = (end: Term, before: Pattern[]): boolean =>
  end.subType === 'variable' && !inScope(before).includes(end.value);

function fromKnownEnd([subject, path, object]: PathTriple, before: Pattern[], found: TermVariable): Pattern[] {
  const [known, other] = isKnown(subject, before) ? [subject, object] : [object, subject];
  if (!isKnown(known, before) || !isNew(other, before) || !isSimple(path)) {
    throw new QueryError(
      'invalid',
      'The store cannot follow this path with ? or *, which may begin or end at text. Join it to the step that leads ' +
        'to it, as in dc:creator/rdfs:label?, or use + in its place.',
    );
  }
  const step = bgpOf([[known, known === subject ? path : pathOf('^', path as Path), found]]);
  const end = { type: 'expression', subType: 'operation', operator: 'coalesce', args: [found, known] };
  return [
    { type: 'pattern', subType: 'optional', patterns: [step] },
    { type: 'pattern', subType: 'bind', expression: end, variable: other },
  ] as Pattern[];
}
