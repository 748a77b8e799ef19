// How aREF spells terms as strings: https://gbv.github.io/aREF/aREF.html
import REGISTERED from './prefixes.json' with { type: 'json' };

/** The namespace of a prefix. */
export type Namespaces = (prefix: string) => string | undefined;

/** What a string stands for. `doubt` says why that may not be what its writer meant. Nothing is checked yet. */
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
  return isPrefixedName(name)
    ? { kind: 'literal', text, doubt: 'datatype has an unknown prefix, kept as text' }
    : undefined;
}

function unmarked(text: string): Reading {
  if (!hasScheme(text)) return { kind: 'literal', text };
  return {
    kind: 'iri',
    text,
    doubt: FAMILIAR_SCHEME.test(text) ? undefined : 'value read as an IRI (end it with @ if it is text)',
  };
}
