import type { Child } from 'hono/jsx';
import { prefixedName } from '../../../rdf/terms.ts';
import { isWebLink } from '../../links.ts';

const MAX_ADDRESS = 64;
const LICENCES: [RegExp, (...parts: string[]) => string][] = [
  [/^creativecommons\.org\/publicdomain\/zero\/([\d.]+)/, (version) => `CC0 ${version}`],
  [/^creativecommons\.org\/publicdomain\/mark\/([\d.]+)/, (version) => `Public Domain Mark ${version}`],
  [/^creativecommons\.org\/licenses\/([a-z-]+)\/([\d.]+)/, (kind, version) => `CC ${kind.toUpperCase()} ${version}`],
  [/^opendatacommons\.org\/licenses\/pddl\/(\d)[.-](\d)/, (major, minor) => `ODC PDDL ${major}.${minor}`],
  [/^opendatacommons\.org\/licenses\/by\/(\d)[.-](\d)/, (major, minor) => `ODC-By ${major}.${minor}`],
  [/^opendatacommons\.org\/licenses\/odbl\/(\d)[.-](\d)/, (major, minor) => `ODbL ${major}.${minor}`],
  [/^rightsstatements\.org\/(?:vocab|page)\/([\w-]+)/, (code) => `RightsStatements.org ${code}`],
];
const AUTHORITIES = Object.entries({
  'id.loc.gov/': 'Library of Congress',
  'id.worldcat.org/fast/': 'FAST',
  'worldcat.org/oclc/': 'WorldCat',
  'd-nb.info/gnd/': 'GND',
  'viaf.org/viaf/': 'VIAF',
  'isni.org/isni/': 'ISNI',
  'orcid.org/': 'ORCID',
  'wikidata.org/entity/': 'Wikidata',
  'vocab.getty.edu/aat/': 'Getty AAT',
  'vocab.getty.edu/ulan/': 'Getty ULAN',
  'vocab.getty.edu/tgn/': 'Getty TGN',
  'id.nlm.nih.gov/mesh/': 'MeSH',
  'data.bibliotheken.nl/id/thes/': 'KB thesaurus',
});

/** Makes a name for a link that has no label. */
export function nameOfLink(iri: string): string {
  const address = iri.replace(/^https?:\/\/(www\.)?/i, '').replace(/\/$/, '');
  for (const [pattern, name] of LICENCES) {
    const parts = pattern.exec(address);
    if (parts) return name(...parts.slice(1));
  }
  const authority = AUTHORITIES.find(([start]) => address.startsWith(start));
  if (authority) return `${authority[1]} ${address.slice(address.lastIndexOf('/') + 1)}`;
  return (
    prefixedName(iri) ?? (address.length > MAX_ADDRESS ? `${address.slice(0, MAX_ADDRESS).toWellFormed()}…` : address)
  );
}

/** An IRI from the catalogue becomes a link only if it is http or https. */
export function outwardLink(iri: string, label?: Child): Child {
  if (!isWebLink(iri)) return label ?? iri;
  return (
    <a class="outward" href={iri}>
      {label ?? nameOfLink(iri)}
    </a>
  );
}

export function licenceLink(iri: string): Child {
  return isWebLink(iri) ? <a href={iri}>{nameOfLink(iri)}</a> : iri;
}

export function licenceLinks(iris: string[]): Child {
  return <>{iris.map((iri, index) => [index > 0 && ', ', licenceLink(iri)])}</>;
}

export function linkList(links: { href: string; title: string }[], style: 'chips' | 'plain' = 'chips'): Child {
  return (
    <ul class={style}>
      {links.map(({ href, title }) => (
        <li>{queryLink(href, title)}</li>
      ))}
    </ul>
  );
}

/** Crawlers are asked not to follow such a link, since searches and queries lead to pages without end. */
export function queryLink(href: string, text: Child): Child {
  return (
    <a href={href} rel="nofollow">
      {text}
    </a>
  );
}
