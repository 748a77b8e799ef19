import { isTestNaan } from '../../ark/mint.ts';
import { parseArk } from '../../ark/normalise.ts';
import type { Entry } from '../../catalogue/catalogue.ts';
import { expandName, labelsOf } from '../../rdf/terms.ts';
import type { LiveSite } from '../../server/live-site.ts';

// An Electronic Resource Citation has these codes for a value that is unavailable, and one that is withheld.
const UNAVAILABLE = '(:unav)';
const WITHHELD = '(:unal)';
const TEST_COMMITMENT = 'None: this ARK is under a NAAN for tests and examples.';
const COMMITMENT = 'This ARK will never name anything else. Its description may be corrected, or withdrawn.';

/** Answers `?info` with an Electronic Resource Citation, which says what an ARK names and what is promised about it. */
export function arkInfo({ site, catalogue }: LiveSite, entry: Entry): string {
  const withdrawn = entry.source === null;
  const triples = withdrawn ? [] : catalogue.triples(entry);
  const labels = labelsOf(triples);
  const valuesOf = (name: string): string =>
    triples
      .filter(([subject, predicate]) => subject === entry.iri && predicate === expandName(name))
      .map(([, , object]) => (typeof object === 'string' ? (labels.get(object) ?? object) : object.text))
      .join('; ');
  const missing = withdrawn ? WITHHELD : UNAVAILABLE;
  const isTest = isTestNaan(parseArk(entry.iri)?.naan ?? '');

  return (
    block('erc', {
      who: valuesOf('dc:creator') || missing,
      what: entry.label || valuesOf('dc:title') || missing,
      when: valuesOf('dc:date') || valuesOf('sem:hasBeginTimeStamp') || missing,
      where: entry.iri,
      ...(withdrawn && { status: `withdrawn on ${entry.changedAt.slice(0, 10)}` }),
      ...(entry.successor && { successor: entry.successor }),
    }) +
    block('erc-support', {
      who: site.contact ? `${site.name} (${site.contact})` : site.name,
      what: site.ark.commitment ?? (isTest ? TEST_COMMITMENT : COMMITMENT),
      when: entry.assignedAt.slice(0, 10).replaceAll('-', ''),
      where: `${site.baseUrl}/`,
    })
  );
}

function block(name: string, elements: Record<string, string>): string {
  const lines = Object.entries(elements).map(([label, value]) => `${label}: ${value.replace(/\s+/g, ' ').trim()}\n`);
  return `${name}:\n${lines.join('')}`;
}
