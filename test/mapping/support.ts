import { Mapping } from '../../src/mapping/mapping.ts';
import { BUNDLED_MAPPING } from '../../src/mapping/settings.ts';
import { prefixedName, withReferences } from '../../src/rdf/terms.ts';
import { DEFAULT_MINTER } from '../../src/site/defaults.ts';

/** MARC as cataloguers write it, a field to a line: `245 10 $a Title`, with # for a blank. */
export function marc(lines) {
  const fields = lines
    .trim()
    .split('\n')
    .map((line) => {
      const [, tag, rest] = /^\s*(\S+) (.*)$/.exec(line);
      if (tag === 'LDR' || tag < '010') return [tag, ' ', ' ', '_', rest.replaceAll('#', ' ')];
      const subfields = rest.slice(2).split(/ \$(\S) /);
      return [tag, ...rest.slice(0, 2).replaceAll('#', ' '), ...subfields.slice(1)];
    });
  if (!fields.some(([tag]) => tag === 'LDR')) fields.unshift(['LDR', ' ', ' ', '_', '00000nam a2200000 i 4500']);
  return { _id: fields.find(([tag]) => tag === '001')?.[4] ?? '1', record: fields };
}

/** A leader of this type and level (positions 06-07). */
export const leader = (type, punctuation = 'i') => `LDR 00000n${type}#a2200000#${punctuation}#4500`;

/** An 008 that is blank but for some codes, by position. */
export function fixed(codes) {
  let text = '200101'.padEnd(40, '#');
  for (const [at, code] of Object.entries(codes)) text = text.slice(0, +at) + code + text.slice(+at + code.length);
  return `008 ${text}`;
}

export function mappingWith(settings = {}) {
  const warnings = [];
  const defaults = {
    directory: import.meta.dirname,
    scripts: [BUNDLED_MAPPING],
    variables: {},
    minter: DEFAULT_MINTER,
  };
  const mapping = new Mapping(
    { ...defaults, ...settings },
    { warn: (kind, example) => warnings.push(`${kind}: ${example}`) },
  );
  const describe = (lines) => {
    warnings.length = 0;
    const record = typeof lines === 'string' ? marc(lines) : lines;
    const id = mapping.identify(record);
    const { iri, triples, references } = mapping.describe(mapping.fix(mapping.publicView(record)), id);
    return { iri, triples: withReferences(iri, triples, references, () => undefined), references };
  };
  return { mapping, warnings, describe };
}

const show = (term) => {
  if (typeof term === 'string') return prefixedName(term) ?? `<${term}>`;
  return JSON.stringify(term.text) + (term.datatype ? `^^${show(term.datatype)}` : '');
};

/** Triples as short lines. Those of the record itself have no subject, and its parts are named by their fragment. */
export function lines({ iri, triples }) {
  return triples.map((triple) =>
    triple
      .filter((term, i) => i > 0 || term !== iri)
      .map((term) => show(term).replace(`<${iri}#`, '<#'))
      .join(' '),
  );
}

/** The same notation as a record of MARC-XML. */
export function marcXml(lines) {
  const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const fields = marc(lines).record.map(([tag, ind1, ind2, ...parts]) => {
    if (tag === 'LDR') return `<leader>${parts[1]}</leader>`;
    if (parts[0] === '_') return `<controlfield tag="${tag}">${escaped(parts[1])}</controlfield>`;
    const subfields = parts.map((part, i) => (i % 2 ? `${escaped(part)}</subfield>` : `<subfield code="${part}">`));
    return `<datafield tag="${tag}" ind1="${ind1}" ind2="${ind2}">${subfields.join('')}</datafield>`;
  });
  return `<record>${fields.join('')}</record>`;
}
