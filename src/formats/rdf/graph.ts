import type { Term } from 'oxigraph';
import REGISTERED from '../../../tables/prefixes.json' with { type: 'json' };
import { hasScheme, isPrefixedName, knownNamespaces, readObject } from '../../rdf/aref.ts';
import { PREFIXES, RDF_TYPE, XSD } from '../../rdf/terms.ts';
import { getOrAdd, memoised } from '../../support/cache.ts';
import { UserError } from '../../support/errors.ts';
import type { DataRecord, Value } from '../../support/record.ts';
import { MAX_RECORD_BYTES, type RawRecord, TOO_LARGE } from '../reader.ts';

const MAX_DEPTH = 100;
/** A shared blank node is copied into each record that uses it. This limits the statements copied in one file. */
const MAX_REPEATED = 5_000_000;

/** A subject or a blank node. In `statements`, keys alternate with their objects: blank nodes, or aREF strings. */
interface Node {
  name: string;
  statements: (string | Node)[];
  /** How many statements have it as their object. */
  uses: number;
  /** The first record that reaches it. */
  root?: Node;
  sharedLabel?: string;
}

/** Collects statements by subject, and makes one aREF record of each subject with the blank nodes that it uses. */
export class Graph {
  readonly #encoder: ArefEncoder;
  readonly #nodes = new Map<string, Node>();
  #shared = 0;
  #repeated = 0;

  constructor(encoder: ArefEncoder) {
    this.#encoder = encoder;
  }

  add(subject: string, key: string, object: string): void {
    const { statements } = this.#node(subject);
    // An aREF literal always contains @ or ^, and the label of a blank node never does.
    const blank = object.startsWith('_:') && !/[@^]/.test(object) ? this.#node(object) : undefined;
    if (blank) blank.uses++;
    statements.push(key, blank ?? object);
  }

  rawRecords(): RawRecord[] {
    const all = [...this.#nodes.values()];
    const roots = all.filter(({ uses }) => uses === 0);
    for (const root of roots) this.#claim(root);
    // Any node still without a record belongs to a cycle of blank nodes, which becomes a record of its own.
    for (const node of all) if (!node.root) roots.push(this.#claim(node));
    return roots.map((root) => this.#rawRecordOf(root));
  }

  #node(name: string): Node {
    return getOrAdd(this.#nodes, name, () => ({ name, statements: [], uses: 0 }));
  }

  #claim(root: Node): Node {
    const reached = new Set([root]);
    for (const node of reached) {
      if (node.sharedLabel) continue;
      if (node.root) node.sharedLabel = `_:shared${++this.#shared}`;
      node.root ??= root;
      for (const item of node.statements) if (typeof item !== 'string') reached.add(item);
    }
    return root;
  }

  #rawRecordOf(root: Node): RawRecord {
    const labels = new Map<Node, string>();
    const namespaces = new Map<string, string>();
    let isTooDeep = false;
    const describe = (node: Node, depth: number): DataRecord => {
      const entries = [...byKey(node)].map(([key, objects]) => {
        const declaration = this.#encoder.declarationOf(key);
        if (declaration) namespaces.set(...declaration);
        return [key, [...objects].map((object) => (typeof object === 'string' ? object : nest(object, depth + 1)))];
      });
      return Object.fromEntries(entries);
    };
    const nest = (node: Node, depth: number): Value => {
      const known = labels.get(node);
      if (known) return known;
      isTooDeep ||= depth > MAX_DEPTH;
      if (isTooDeep) return null;
      if (node.root !== root) this.#repeated += node.statements.length / 2;
      // Labels are numbered within each record, so that a record stays the same from one export to the next.
      const label = node.sharedLabel ?? (node.uses > 1 ? `_:n${labels.size + 1}` : undefined);
      if (label) labels.set(node, label);
      return { ...(label && { _id: label }), ...describe(node, depth) };
    };

    const isNamed = !root.name.startsWith('_:');
    const name = isNamed ? root.name : (root.sharedLabel ?? '_:n0');
    if (!isNamed) labels.set(root, name);
    const description = describe(root, 0);
    if (this.#repeated > MAX_REPEATED) {
      throw new UserError(
        'its subjects share so many blank nodes that the records would be too large. Give those IRIs.',
      );
    }
    // A blank node's label is no lasting identifier, so its record is written as `{ label: description }`, without
    // `_id`.
    const record = isNamed ? { _id: name, ...description } : { [name]: description };
    const bytes = Buffer.from(
      JSON.stringify({ ...record, ...(namespaces.size > 0 && { _ns: Object.fromEntries(namespaces) }) }),
    );
    if (isTooDeep) return { bytes, fault: `its blank nodes, or a list, go deeper than the limit of ${MAX_DEPTH}` };
    return bytes.length > MAX_RECORD_BYTES ? { bytes: bytes.subarray(0, 1024), fault: TOO_LARGE } : { bytes };
  }
}

/** Groups a node's objects by key. A statement that the file repeats counts once. */
function byKey({ statements }: Node): Map<string, Set<string | Node>> {
  const groups = new Map<string, Set<string | Node>>();
  for (let i = 0; i < statements.length; i += 2) {
    const key = statements[i] as string;
    groups.set(key, (groups.get(key) ?? new Set<string | Node>()).add(statements[i + 1] as string | Node));
  }
  return groups;
}

/** Matches the declaration of a prefix in Turtle, XML or JSON-LD. */
const DECLARED =
  /(?:prefix\s+|xmlns:|")([a-z][a-z0-9]{0,30})(?::\s*<|\s*=\s*["']|"\s*:\s*")(\w+:[^\s<>"']*[/#])[>"']/gi;

/** Writes the terms of one file as aREF. */
export class ArefEncoder {
  /** The prefixes to try, in order. The file's own come last, so that keys do not depend on the exporting program. */
  readonly #candidates: [prefix: string, namespace: string][];
  readonly #taken = new Map<string, string>();

  constructor(head: string) {
    const declared = [...head.matchAll(DECLARED)];
    const own = declared.map(([, prefix = '', iri = '']): [string, string] => [prefix.toLowerCase(), iri]);
    const registered = Object.entries(REGISTERED).sort(([a], [b]) => a.length - b.length);
    this.#candidates = [...PREFIXES, ...registered, ...own];
  }

  subject(term: Term): string {
    const { termType } = term;
    if (termType === 'BlankNode') return `_:${term.value}`;
    if (termType === 'NamedNode') return absolute(term.value);
    throw new UserError('it has statements about statements (RDF 1.2), which are not read.');
  }

  readonly predicate = memoised(
    (iri: string): string => (iri === RDF_TYPE ? 'a' : (this.#prefixed(iri) ?? absolute(iri))),
    Infinity,
  );

  object(term: Term): string {
    if (term.termType !== 'Literal') {
      const name = this.subject(term);
      const { kind, doubt } = readObject(name, knownNamespaces);
      return name.startsWith('_:') || (kind === 'iri' && !doubt) ? name : `<${name}>`;
    }
    const { value, language } = term;
    if (language) return `${value}@${language}`;
    const type = term.datatype;
    const datatype = type.value;
    (type as unknown as { free(): void }).free();
    if (datatype === `${XSD}string`) return `${value}@`;
    const short = `xsd_${datatype.slice(XSD.length)}`;
    return `${value}^${datatype.startsWith(XSD) && isPrefixedName(short) ? short : `<${absolute(datatype)}>`}`;
  }

  /** The prefix and namespace that a record must declare in `_ns` to use this key. */
  declarationOf(key: string): [string, string] | undefined {
    const prefix = key.slice(0, Math.max(0, key.indexOf('_')));
    const namespace = this.#taken.get(prefix);
    return namespace === undefined || namespace === knownNamespaces(prefix) ? undefined : [prefix, namespace];
  }

  #prefixed(iri: string): string | undefined {
    const cut = Math.max(iri.lastIndexOf('/'), iri.lastIndexOf('#')) + 1;
    const namespace = iri.slice(0, cut);
    const [prefix] =
      this.#candidates.find(
        ([name, its]) => its === namespace && (this.#taken.get(name) ?? its) === its && (name !== 'xsd' || its === XSD),
      ) ?? [];
    const key = `${prefix}_${iri.slice(cut)}`;
    if (prefix === undefined || !isPrefixedName(key)) return undefined;
    this.#taken.set(prefix, namespace);
    return key;
  }
}

function absolute(iri: string): string {
  if (hasScheme(iri)) return iri;
  const lowered = iri.replace(/^[^:]*/, (scheme) => scheme.toLowerCase());
  if (hasScheme(lowered)) return lowered;
  throw new UserError(`<${iri.slice(0, 80)}> is not a whole IRI. Give the file a base: @base, xml:base or "@base".`);
}
