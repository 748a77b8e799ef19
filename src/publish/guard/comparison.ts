// Finds what a publish does to the triples, by comparing the stored records before and after it. A large change is
// sampled.
import { type Catalogue, type Entry, namesIn } from '../../catalogue/catalogue.ts';
import type { Transaction } from '../../catalogue/transaction.ts';
import { quoted } from '../../pipeline/report.ts';
import { prefixedName, type Term, type Triple, termKey } from '../../rdf/terms.ts';

const EXAMPLES = 2;
const VALUES_PER_EXAMPLE = 3;

/** A record with its triples. */
export interface Version {
  entry: Entry;
  triples: Triple[];
}

/** A record that a publish adds, changes or withdraws. */
export interface Pair {
  before?: Version;
  after?: Version;
  /** How many records it stands for. This is over 1 in a sample. */
  standsFor: number;
}

export interface Comparison {
  /** If fewer were compared than changed, the counts are estimates. */
  compared: number;
  records: number;
  /** Properties with examples come first, and then those that lose most. */
  properties: PropertyChange[];
}

export interface PropertyChange {
  name: string;
  gained: number;
  lost: number;
  /** Examples come from records that stay live. They give only the values that differ, and an empty text means none. */
  examples: { record: string; before: string; after: string }[];
}

/**
 * Samples the records that a transaction changes, once its register is updated. Each source's new records, its changed
 * ones and the withdrawn ones are sampled apart, up to `limit` each, so that a large change cannot hide a small one.
 */
export function* changedPairs(transaction: Transaction, limit: number): Generator<Pair> {
  const { before, after } = transaction;
  const sources = after.setup().sources.map(({ name }) => name);
  const groups = new Map<string, number[]>();
  for (const { datasets, isNew, ids } of transaction.changedRecords()) {
    const key = [isNew, ...namesIn(datasets).filter((name) => sources.includes(name))].join(' ');
    groups.set(key, (groups.get(key) ?? []).concat(JSON.parse(ids)));
  }
  for (const ids of groups.values()) {
    const size = Math.min(limit, ids.length);
    for (let i = 0; i < size; i++) {
      const id = ids[Math.floor((i * ids.length) / size)] as number;
      const pair = { before: versionOf(before, id), after: versionOf(after, id), standsFor: ids.length / size };
      if (pair.before || pair.after) yield pair;
    }
  }
}

function versionOf(catalogue: Catalogue, id: number): Version | undefined {
  const entry = catalogue.entry(id);
  return entry?.source ? { entry, triples: catalogue.triples(entry) } : undefined;
}

/** Counts the triples that pairs gain and lose, by property. */
export class TripleTally {
  readonly #properties = new Map<string, PropertyChange>();
  #compared = 0;
  #records = 0;

  add({ before, after, standsFor }: Pair): void {
    this.#compared++;
    this.#records += standsFor;
    const [old, now] = [statementsOf(before), statementsOf(after)];
    const [lost, gained] = [missingFrom(now, old), missingFrom(old, now)];
    for (const name of new Set([...lost.keys(), ...gained.keys()])) {
      const change = this.#properties.get(name) ?? { name, gained: 0, lost: 0, examples: [] };
      this.#properties.set(name, change);
      change.gained += standsFor * (gained.get(name)?.length ?? 0);
      change.lost += standsFor * (lost.get(name)?.length ?? 0);
      if (!before || !after || change.examples.length >= EXAMPLES) continue;
      const record = `${after.entry.iri} (id ${after.entry.localId})`;
      change.examples.push({ record, before: listed(lost.get(name)), after: listed(gained.get(name)) });
    }
  }

  result(): Comparison {
    const properties = [...this.#properties.values()]
      .map((change) => ({ ...change, gained: Math.round(change.gained), lost: Math.round(change.lost) }))
      .sort(
        (a, b) => Math.sign(b.examples.length) - Math.sign(a.examples.length) || b.lost - a.lost || b.gained - a.gained,
      );
    return { compared: this.#compared, records: Math.round(this.#records), properties };
  }
}

/** A record's triples, under keys that are equal for equal triples. */
type Statements = Map<string, { property: string; value: Term }>;

/** A triple about something else, such as a subject's label, is named by the way to it: `dc:subject/rdfs:label`. */
function statementsOf(version: Version | undefined): Statements {
  const statements: Statements = new Map();
  if (!version) return statements;
  const { entry, triples } = version;
  const links = new Map<Term, string>();
  for (const [, predicate, object] of triples) if (!links.has(object)) links.set(object, predicate);
  for (const [subject, predicate, value] of triples) {
    const link = subject === entry.iri ? undefined : links.get(subject);
    const property = link ? `${nameOf(link)}/${nameOf(predicate)}` : nameOf(predicate);
    statements.set(`${subject} ${predicate} ${termKey(value)}`, { property, value });
  }
  return statements;
}

/** The values of `statements` that `others` lack, by property. */
function missingFrom(others: Statements, statements: Statements): Map<string, Term[]> {
  const missing = new Map<string, Term[]>();
  for (const [key, { property, value }] of statements) {
    if (!others.has(key) && !missing.get(property)?.push(value)) missing.set(property, [value]);
  }
  return missing;
}

function listed(values: Term[] = []): string {
  const more = values.length - VALUES_PER_EXAMPLE;
  return values.slice(0, VALUES_PER_EXAMPLE).map(shownTerm).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function shownTerm(term: Term): string {
  if (typeof term === 'string') return nameOf(term);
  return quoted(term.text) + (term.language ? `@${term.language}` : term.datatype ? `^^${nameOf(term.datatype)}` : '');
}

function nameOf(iri: string): string {
  return prefixedName(iri) ?? `<${iri}>`;
}
