// Oxigraph has no SERVICE, and Comunica is slow on local data and lacks some of its functions, such as YEAR() of a
// year. So Comunica fetches the solutions of each SERVICE, they take its place in the text, and the engine does the rest.
import { type Limits, type Query, QueryError } from '../query.ts';
import { MAX_REQUESTS } from './gate.ts';
import { findService, refusal, type Service } from './listed.ts';
import type { Local } from './local.ts';
import type { Remotes } from './remote.ts';
import {
  alwaysBound,
  common,
  inScope,
  isService,
  mentioned,
  type Part,
  type Pattern,
  type PatternService,
  parse,
  partsOf,
  spanOf,
  type Tree,
} from './syntax.ts';
import { groupOf, isBlankCell, readTsv, type Table, type TsvRow, valuesClause, variableList } from './table.ts';

const KEYS_PER_REQUEST = 250;
const MAX_KEYS = KEYS_PER_REQUEST * MAX_REQUESTS;

/** Returns the text of a query that has the same results and no SERVICE. */
export function inlineServices(local: Local, query: Query, limits: Limits): Promise<string> {
  return new Inliner(local, query, limits).run();
}

class Inliner {
  readonly #local: Local;
  readonly #query: Query;
  readonly #limits: Limits;
  readonly #tree: Tree;
  readonly #prologue: string;
  readonly #replacements = new Map<Pattern, string>();
  #remotes: Remotes | undefined;

  constructor(local: Local, query: Query, limits: Limits) {
    this.#local = local;
    this.#query = query;
    this.#limits = limits;
    this.#tree = parse(query.text);
    this.#prologue = this.#tree.context.map((line) => `${this.#textOf(spanOf(line))}\n`).join('');
  }

  async run(): Promise<string> {
    if (this.#tree.datasets.clauses.length > 0) {
      throw refusal(this.#limits.services ?? {}, 'FROM cannot fetch a graph.');
    }
    // Every SERVICE is checked before any is called, even a nested one, which the other endpoint would call.
    for (const clause of partsOf(this.#tree).filter(isService)) await this.#serviceOf(clause as PatternService);
    await this.#visitGroupsIn(this.#tree, { narrowing: [], left: [], correlated: false });
    return this.#textOf({ start: 0, end: this.#query.text.length });
  }

  async #serviceOf({ name }: PatternService): Promise<Service> {
    const { services = {} } = this.#limits;
    if (name.subType === 'variable') throw refusal(services, `SERVICE needs an address, not ?${name.value}.`);
    // The engine resolves prefixes and bases, so that they mean what they do in the rest of the query.
    const address = (await this.#select(`SELECT (${this.#textOf(spanOf(name))} AS ?iri) {}`)).rows[0]?.[0] ?? '';
    const service = findService(services, address.slice(1, -1));
    if (!service) throw refusal(services, `${address} is not a listed endpoint.`);
    return service;
  }

  /** Visits the outermost groups of a query or an expression: its WHERE, and those of EXISTS. */
  async #visitGroupsIn(root: Tree | Pattern, place: Place): Promise<void> {
    const isGroup = ({ type, subType }: Part): boolean => type === 'pattern' && subType === 'group';
    const where = root.type === 'query' ? root.where : undefined;
    for (const group of partsOf(root, isGroup).filter(isGroup) as Pattern[]) {
      await this.#visit(group, { ...place, correlated: place.correlated || group !== where });
    }
  }

  async #visit(pattern: Pattern, place: Place): Promise<void> {
    switch (pattern.subType) {
      case 'bgp':
      case 'values':
        return;
      case 'filter':
      case 'bind':
        return this.#visitGroupsIn(pattern, place);
      case 'select':
        // A subquery is not narrowed, since its LIMIT and aggregates also count solutions that do not matter outside it.
        await this.#visitGroupsIn(pattern, { ...place, narrowing: [] });
        return place.correlated ? undefined : this.#inlineSubquery(pattern);
      case 'service':
        this.#replacements.set(pattern, groupOf(await this.#call(pattern, place.narrowing), this.#local.blankPrefix));
        return;
      case 'union':
        for (const branch of pattern.patterns) await this.#visit(branch, place);
        return;
      default:
        return this.#visitMembers(pattern.patterns, place);
    }
  }

  async #visitMembers(group: Pattern[], place: Place): Promise<void> {
    const isFixed = (part: Part): boolean => this.#replacements.has(part as Pattern);
    const isFilter = ({ subType }: Pattern): number => Number(subType === 'filter');
    for (const member of group.toSorted((a, b) => isFilter(a) - isFilter(b))) {
      const narrowing = partsOf(member).some(isService) ? narrowingOf(member, group, place, isFixed) : [];
      const left = member.subType === 'optional' ? group.slice(0, group.indexOf(member)) : [];
      await this.#visit(member, { narrowing, left, correlated: place.correlated });
    }
  }

  /** Replaces a small subquery by its solutions. With LIMIT or RAND(), a second evaluation could give other ones. */
  async #inlineSubquery(subquery: Pattern): Promise<void> {
    const table = await this.#select(`SELECT * { ${this.#textOf(spanOf(subquery))} } LIMIT ${MAX_KEYS + 1}`);
    if (table.rows.length <= MAX_KEYS) this.#replacements.set(subquery, groupOf(table, this.#local.blankPrefix));
  }

  async #call(clause: PatternService, narrowing: Narrowing): Promise<Table> {
    const service = await this.#serviceOf(clause);
    const variables = inScope(clause.patterns);
    const body = this.#groupText(clause.patterns);
    const keys = await this.#keys(service, common(alwaysBound(clause.patterns), inScope(narrowing.flat())), narrowing);
    const answers: TsvRow[][] = [];
    try {
      for (let at = 0; at < keys.rows.length; at += KEYS_PER_REQUEST) {
        const rows = keys.rows.slice(at, at + KEYS_PER_REQUEST);
        const where = keys.variables.length > 0 ? `{ ${valuesClause({ ...keys, rows })}\n${body} }` : body;
        const text = `BASE <${this.#query.base}>\n${this.#prologue}SELECT ${variableList(variables) || '*'} WHERE ${where}`;
        this.#remotes ??= new (await import('./remote.ts')).Remotes(this.#limits);
        answers.push(await this.#remotes.select(service, text, variables));
      }
    } catch (error) {
      // SILENT forgives the endpoint's failure, but not a refusal or a limit of ours.
      if (!(clause.silent && error instanceof QueryError && error.kind === 'remote')) throw error;
      return { variables, rows: [variables.map(() => '')] };
    }
    return { variables, rows: answers.flat() };
  }

  /** The values to ask a service about. One row without columns asks for everything. */
  async #keys(service: Service, shared: string[], narrowing: Narrowing): Promise<Table> {
    if (shared.length === 0) return { variables: [], rows: [[]] };
    const where = narrowing.map((group) => this.#groupText(group)).join('\n');
    const { variables, rows } = await this.#select(
      `SELECT DISTINCT ${variableList(shared)} { ${where} } LIMIT ${MAX_KEYS + 1}`,
    );
    // An unbound variable agrees with any value.
    const bound = variables.filter((_, column) => rows.every((row) => row[column]));
    if (bound.length < variables.length) return this.#keys(service, bound, narrowing);
    if (rows.length > MAX_KEYS) {
      throw new QueryError(
        'limit',
        `The query passed the limit of ${MAX_KEYS.toLocaleString('en')} values to ask the service ${service.name} about. ` +
          'Narrow down what stands before SERVICE, or put that in a subquery with a LIMIT.',
      );
    }
    // No other endpoint has our blank nodes.
    return { variables, rows: rows.filter((row) => !row.some(isBlankCell)) };
  }

  async #select(text: string): Promise<Table> {
    return readTsv(await this.#local.tsv(this.#prologue + text, this.#query.base));
  }

  #groupText(patterns: Pattern[]): string {
    const texts = patterns.map((pattern, i) => {
      // Two runs of triples that were apart in the query may lack a dot between them, so a filter separates them.
      const gap = pattern.subType === 'bgp' && patterns[i + 1]?.subType === 'bgp' ? 'FILTER (true) ' : '';
      return this.#textOf(spanOf(pattern)) + gap;
    });
    return `{ ${texts.join(' ')} }`;
  }

  /** Returns a part of the query's text, with the replacements made so far. */
  #textOf({ start, end }: { start: number; end: number }): string {
    const edits = [...this.#replacements].map(([pattern, text]) => ({ ...spanOf(pattern), text }));
    let [result, at] = ['', start];
    for (const edit of edits.sort((a, b) => a.start - b.start)) {
      if (edit.start < at || edit.end > end) continue;
      result += this.#query.text.slice(at, edit.start) + edit.text;
      at = edit.end;
    }
    return result + this.#query.text.slice(at, end);
  }
}

// The rest of this file works out which solutions of a SERVICE can matter to a query. Asking for too many only costs
// time, while asking for too few would lose rows unseen, so every rule here errs towards too many.

/** Groups of patterns. A service's solution matters only if it agrees with a solution of their join. */
type Narrowing = Pattern[][];

interface Place {
  narrowing: Narrowing;
  /** The patterns before an OPTIONAL, if this is its group. The group's filters can read their variables. */
  left: Pattern[];
  /** This is true within EXISTS, where any expression can read variables from outside. */
  correlated: boolean;
}

const VOLATILE = ['rand', 'now', 'uuid', 'struuid', 'bnode'];

/**
 * Returns the narrowing for one member of a group, from the members before it, or for a filter from all other members.
 * `isFixed` picks the parts that have been replaced by their solutions.
 */
function narrowingOf(member: Pattern, group: Pattern[], place: Place, isFixed: (part: Part) => boolean): Narrowing {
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
