// Works out which solutions of a SERVICE can matter to a query. Asking for too many only costs time, while asking for too few
// would lose rows unseen, so every rule here errs towards too many.
import { alwaysBound, common, isService, mentioned, type Part, type Pattern, partsOf } from './syntax.ts';

/** Groups of patterns. A service's solution matters only if it agrees with a solution of their join. */
export type Narrowing = Pattern[][];

/** The place of a group in its query. */
export interface Place {
  narrowing: Narrowing;
  /** The patterns before an OPTIONAL, if this is its group. The group's filters can read their variables. */
  left: Pattern[];
  /** This is true within EXISTS, where any expression can read variables from outside. */
  correlated: boolean;
}

const VOLATILE = ['rand', 'now', 'uuid', 'struuid', 'bnode'];

/**
 * The narrowing for one member of a group. It comes from the members before it, which for a filter is all the others.
 * `isFixed` picks the parts that have been replaced by their solutions.
 */
export function narrowingOf(
  member: Pattern,
  group: Pattern[],
  place: Place,
  isFixed: (part: Part) => boolean,
): Narrowing {
  const filters = group.filter(({ subType }) => subType === 'filter');
  const others = group.filter(({ subType }) => subType !== 'filter');
  const position = member.subType === 'filter' ? others.length : others.indexOf(member);
  const before = others.slice(0, position);

  // The narrowing is evaluated apart from the query, and must give the same solutions there.
  const isRepeatable = (root: unknown): boolean =>
    !place.correlated &&
    !partsOf(root, isFixed).some((part) => isVolatile(part) || (isService(part) && !isFixed(part)));
  const bound = alwaysBound(before);
  const open = mentioned([others.slice(position), place.left]).filter((name) => !bound.includes(name));
  const isDecided = (filter: Pattern): boolean => isRepeatable(filter) && common(mentioned(filter), open).length === 0;
  const own = isRepeatable(before)
    ? [...before, ...filters.filter(isDecided)]
    : before.filter(({ subType }) => subType === 'bgp' || subType === 'values');

  // In OPTIONAL, MINUS and EXISTS it also matters that there is a match, even one that disagrees with what is outside.
  const isJoined = ['service', 'group', 'union', 'graph'].includes(member.subType);
  const shared = common(mentioned(member), mentioned(place.narrowing));
  const keepsOuter = isJoined || common(shared, alwaysBound(own)).length === shared.length;
  return keepsOuter ? [...place.narrowing, own] : [own];
}

function isVolatile(part: Part): boolean {
  return part.type === 'expression' && VOLATILE.includes((part as { operator?: string }).operator ?? '');
}
