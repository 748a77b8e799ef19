// Reads aREF, which spells RDF terms as strings: https://gbv.github.io/aREF/aREF.html

import REGISTERED from '../../tables/prefixes.json' with { type: 'json' };
import { getOrAdd, memoised } from '../support/cache.ts';
import { UserError, type Warn } from '../support/errors.ts';
import { type DataRecord, isObject, type Value } from '../support/record.ts';
import { repairIri } from './iri.ts';
import { makeLiteral } from './literal.ts';
import { RDF_TYPE, type Resource, type Term, type Triple } from './terms.ts';

type Namespaces = (prefix: string) => string | undefined;

/** What a string stands for, before any check. `doubt` says why its writer may have meant something else. */
export type Reading =
  | { kind: 'iri' | 'blank'; text: string; doubt?: string }
  | { kind: 'literal'; text: string; language?: string; datatype?: string; doubt?: string };

const NAME_START =
  'A-Z_a-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u200c-\\u200d\\u2070-\\u218f' +
  '\\u2c00-\\u2fef\\u3001-\\udfff\\uf900-\\ufdcf\\ufdf0-\\ufffd';
const PREFIXED_NAME = new RegExp(
  `^[a-z][a-z0-9]*_[${NAME_START}][${NAME_START}0-9.\\u00b7\\u0300-\\u036f\\u203f-\\u2040-]*$`,
);
const BLANK_NODE = /^_:[a-zA-Z0-9]+$/;
const SCHEME = /^[a-z][a-z0-9+.-]*:/;
const FAMILIAR_SCHEME = /^(?:[^:]+:\/\/|(?:urn|info|ark|doi|hdl|mailto|tel|geo|tag|oai|data):)/;
const LANGUAGE = /^[a-z]{2,8}(?:-[a-z0-9]{1,8})*$/i;
const FAMILIAR_LANGUAGE = /^[a-z]{2,3}(?:-|$)/;

export const knownNamespaces: Namespaces = (prefix) =>
  Object.hasOwn(REGISTERED, prefix) ? (REGISTERED as Record<string, string>)[prefix] : undefined;

export function isPrefixedName(text: string): boolean {
  return PREFIXED_NAME.test(text);
}

export function hasScheme(text: string): boolean {
  return SCHEME.test(text);
}

/** The IRI of `<iri>` or `prefix_name`. */
export function markedIri(text: string, namespaces: Namespaces): string | undefined {
  if (text.startsWith('<')) return text.endsWith('>') && hasScheme(text.slice(1)) ? text.slice(1, -1) : undefined;
  if (!isPrefixedName(text)) return undefined;
  const split = text.indexOf('_');
  const namespace = namespaces(text.slice(0, split));
  return namespace === undefined ? undefined : namespace + text.slice(split + 1);
}

/** Reads a string in a place where it cannot be a literal. */
export function readResource(text: string, namespaces: Namespaces): Reading | undefined {
  if (hasScheme(text)) return { kind: 'iri', text };
  if (BLANK_NODE.test(text)) return { kind: 'blank', text: text.slice(2) };
  const iri = markedIri(text, namespaces);
  return iri === undefined ? undefined : { kind: 'iri', text: iri };
}

export function readObject(text: string, namespaces: Namespaces): Reading {
  if (text.endsWith('@')) return { kind: 'literal', text: text.slice(0, -1) };
  if (BLANK_NODE.test(text)) return { kind: 'blank', text: text.slice(2) };
  // A typed literal such as `<b>A</b>^<urn:x:html>` is in angle brackets too, but is no IRI.
  const bracketed = text.startsWith('<') && text.endsWith('>') && !text.includes('^<');
  if (bracketed || isPrefixedName(text)) {
    const iri = markedIri(text, namespaces);
    if (iri === undefined) return { kind: 'literal', text, doubt: 'value looks like an IRI but is none, kept as text' };
    // `foaf_Person` is surely meant as an IRI. A lower-case name such as `dc_motor` may be plain text, so it gets a
    // warning.
    const doubt =
      !bracketed && /^[^_]*_[a-z]/.test(text)
        ? 'value read as a prefixed name (end it with @ if it is text)'
        : undefined;
    return { kind: 'iri', text: iri, doubt };
  }
  return (
    (text.includes('@') ? tagged(text) : undefined) ??
    (text.includes('^') ? typed(text, namespaces) : undefined) ??
    unmarked(text)
  );
}

function tagged(text: string): Reading | undefined {
  const at = text.lastIndexOf('@');
  const language = text.slice(at + 1);
  if (!LANGUAGE.test(language)) return undefined;
  const familiar = FAMILIAR_LANGUAGE.test(language);
  if (!familiar && /^https?:\/\/\S*\/@[^/]*$/.test(text)) return undefined;
  const doubt = familiar ? undefined : 'end of a value read as a language tag (end it with @ if it is text)';
  return { kind: 'literal', text: text.slice(0, at), language, doubt };
}

function typed(text: string, namespaces: Namespaces): Reading | undefined {
  const caret = text.lastIndexOf('^');
  const name = text.slice(caret + 1);
  const datatype = markedIri(name, namespaces);
  if (datatype !== undefined) return { kind: 'literal', text: text.slice(0, caret), datatype };
  if (!isPrefixedName(name)) return undefined;
  return { kind: 'literal', text, doubt: 'datatype has an unknown prefix, kept as text' };
}

function unmarked(text: string): Reading {
  if (!hasScheme(text)) return { kind: 'literal', text };
  const doubt = FAMILIAR_SCHEME.test(text) ? undefined : 'value read as an IRI (end it with @ if it is text)';
  return { kind: 'iri', text, doubt };
}

interface ArefOptions {
  /** This starts the label of every blank node, so that the nodes of two records stay apart. */
  blankPrefix: string;
  /** This replaces `blankPrefix` for labels such as `_:shared1`, which mark a node that several records share. */
  sharedPrefix?: string;
  warn: Warn;
  /** The subject to use if the record's `_id` is not an IRI. */
  subject?: string;
}

const MAX_DEPTH = 100;

/** Reads a record as Catmandu's RDF exporter does: either `_id` and predicates, or subjects with their predicates. */
export function arefToTriples(record: DataRecord, options: ArefOptions): Triple[] {
  return new Decoder(record, options).decode(record);
}

/** Makes a function that gives a key's IRI, or null if it is no predicate. It caches, as records repeat their keys. */
function predicateReader(namespaces: Namespaces): (key: string) => string | null {
  return memoised((key) => {
    const reading = readResource(key, namespaces);
    return key === 'a' ? RDF_TYPE : ((reading?.kind === 'iri' ? repairIri(reading.text) : null) ?? null);
  });
}

const commonPredicate = predicateReader(knownNamespaces);

class Decoder {
  private readonly options: ArefOptions;
  private readonly triples: Triple[] = [];
  private readonly namespaces: Namespaces;
  private readonly predicate: (key: string) => string | null;
  private labels: Map<string, Resource> | undefined;
  private blankCount = 0;

  constructor({ _ns: own }: DataRecord, options: ArefOptions) {
    this.options = options;
    this.namespaces = isObject(own)
      ? (prefix) => (typeof own[prefix] === 'string' ? own[prefix] : knownNamespaces(prefix))
      : knownNamespaces;
    this.predicate = isObject(own) ? predicateReader(this.namespaces) : commonPredicate;
  }

  decode(record: DataRecord): Triple[] {
    const { subject: fallback, warn } = this.options;
    if (record._id === undefined && isSubjectMap(record, fallback !== undefined)) {
      for (const [key, description] of Object.entries(record)) {
        if (isReserved(key)) continue;
        const subject = this.resource(key);
        if (subject !== undefined && isObject(description)) this.describe(subject, description, 0);
        else warn('key is not a subject with predicates, dropped', key);
      }
      return this.triples;
    }
    const id = record._id ?? null;
    const subject = this.resource(id) ?? (fallback === undefined ? undefined : repairIri(fallback));
    if (subject !== undefined) this.describe(subject, record, 0);
    else warn('record has no IRI as its _id, so gives no triples', typeof id === 'string' ? id : JSON.stringify(id));
    return this.triples;
  }

  private describe(subject: Resource, description: DataRecord, depth: number): void {
    if (depth > MAX_DEPTH) throw new UserError(`Descriptions may be nested at most ${MAX_DEPTH} deep.`);
    for (const key of Object.keys(description)) {
      if (key === '_id' || key === '_ns') continue;
      const predicate = this.predicate(key);
      const value = description[key] as Value;
      if (predicate === null) this.options.warn('key is not a predicate such as dct_title, dropped', key);
      else if (!Array.isArray(value)) this.add(subject, predicate, value, depth);
      else for (const item of value) this.add(subject, predicate, item, depth);
    }
  }

  private add(subject: Resource, predicate: string, value: Value, depth: number): void {
    if (typeof value === 'string' || typeof value === 'number') {
      const object = this.object(String(value));
      if (object !== undefined) this.triples.push([subject, predicate, object]);
    } else if (isObject(value)) {
      const object = value._id === undefined ? this.blank() : this.resource(value._id);
      if (object === undefined) this.options.warn('nested _id is not an IRI, dropped', JSON.stringify(value._id));
      else {
        this.triples.push([subject, predicate, object]);
        this.describe(object, value, depth + 1);
      }
    } else if (value !== null) {
      this.options.warn('aREF has no booleans or lists within lists, dropped', `${predicate} ${JSON.stringify(value)}`);
    }
  }

  private object(text: string): Term | undefined {
    const { warn } = this.options;
    const reading = readObject(text, this.namespaces);
    if (reading.kind !== 'literal') {
      const resource = this.checked(reading);
      if (resource === undefined) {
        warn('value starts like an IRI but is none, kept as text', text);
        return makeLiteral(text);
      }
      if (reading.doubt) warn(reading.doubt, text);
      return resource;
    }
    const literal = makeLiteral(reading.text, reading);
    const doubt = literal ? reading.doubt : 'malformed language tag or datatype, kept as text';
    if (doubt) warn(doubt, text);
    return literal ?? makeLiteral(text);
  }

  private resource(value: Value | undefined): Resource | undefined {
    const reading = typeof value === 'string' ? readResource(value, this.namespaces) : undefined;
    return reading && this.checked(reading);
  }

  private checked({ kind, text }: Reading): Resource | undefined {
    if (kind === 'iri') return repairIri(text);
    if (this.options.sharedPrefix && /^shared\d+$/.test(text)) return `_:${this.options.sharedPrefix}${text}`;
    this.labels ??= new Map();
    return getOrAdd(this.labels, text, () => this.blank());
  }

  private blank(): Resource {
    // Without the "b", node 1 of the prefix r11 and node 11 of the prefix r1 would have the same label.
    return `_:${this.options.blankPrefix}b${++this.blankCount}`;
  }
}

function isReserved(key: string): boolean {
  return key.startsWith('_') && !key.startsWith('_:');
}

/** Whether the record's keys are subjects. If there is a fallback subject, `dct_creator` counts as a predicate. */
function isSubjectMap(record: DataRecord, hasFallback: boolean): boolean {
  const subjects = Object.keys(record).filter((key) => !isReserved(key) && isObject(record[key]));
  return subjects.some((key) => hasScheme(key) || key.startsWith('_:') || (!hasFallback && isPrefixedName(key)));
}
