import type { Term } from 'oxigraph';
import REGISTERED from '../../rdf/aref/prefixes.json' with { type: 'json' };
import { hasScheme, isPrefixedName, knownNamespaces, readObject } from '../../rdf/aref/syntax.ts';
import { PREFIXES } from '../../rdf/prefixes.ts';
import { RDF_TYPE, XSD } from '../../rdf/terms.ts';
import { UserError } from '../../support/errors.ts';

/** Matches the declaration of a prefix in Turtle, XML or JSON-LD. */
const DECLARED =
  /(?:prefix\s+|xmlns:|")([a-z][a-z0-9]{0,30})(?::\s*<|\s*=\s*["']|"\s*:\s*")(\w+:[^\s<>"']*[/#])[>"']/gi;

/** Writes the terms of one file as aREF. */
export class ArefEncoder {
  /** The prefixes to try, in order. The file's own come last, so that keys do not depend on the exporting program. */
  readonly #candidates: [prefix: string, namespace: string][];
  readonly #taken = new Map<string, string>();
  readonly #keys = new Map([[RDF_TYPE, 'a']]);

  constructor(head: string) {
    const own = [...head.matchAll(DECLARED)].map(([, prefix = '', iri = '']): [string, string] => [
      prefix.toLowerCase(),
      iri,
    ]);
    const registered = Object.entries(REGISTERED).sort(([a], [b]) => a.length - b.length);
    this.#candidates = [...PREFIXES, ...registered, ...own];
  }

  subject(term: Term): string {
    const { termType } = term;
    if (termType === 'BlankNode') return `_:${term.value}`;
    if (termType !== 'NamedNode')
      throw new UserError('it has statements about statements (RDF 1.2), which are not read.');
    return absolute(term.value);
  }

  predicate(iri: string): string {
    let key = this.#keys.get(iri);
    if (key === undefined) {
      key = this.#prefixed(iri) ?? absolute(iri);
      this.#keys.set(iri, key);
    }
    return key;
  }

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
