import { expect, test } from 'vitest';
import { findingAid } from '../support/finding-aids.ts';
import { TestSite } from '../support/site.ts';

const ARK = 'http://127.0.0.1:8080/ark:99999/b1A1';
/** As a stylesheet writes it, which counts the components anew each time. */
const numbered = (titles) =>
  findingAid(...titles.map((title, i) => `<c id="ref${i + 1}"><did><unittitle>${title}</unittitle></did></c>`));

async function partsAfter(...versions) {
  const site = new TestSite('sources: { catalogue: { shoulder: b1 } }');
  for (const titles of versions) await site.publish(numbered(titles), { confirm: true });
  const entries = site.read((catalogue) => [...catalogue.entries()]).filter(({ source, iri }) => source && iri !== ARK);
  return Object.fromEntries(entries.map(({ iri, label }) => [iri.slice(ARK.length + 1), label]));
}

test.each([
  ['an insertion', [['Diaries', 'Letters', 'Maps']], { ref1: 'Letters', ref2: 'Maps', 'ref1~2': 'Diaries' }],
  [
    'an insertion before the last',
    [['Letters', 'Diaries', 'Maps']],
    { ref1: 'Letters', ref2: 'Maps', 'ref2~2': 'Diaries' },
  ],
  ['a removal', [['Maps']], { ref2: 'Maps' }],
  ['a removal and a later correction', [['Maps'], ['Charts']], { ref2: 'Charts' }],
  ['a correction', [['Love letters', 'Maps']], { ref1: 'Love letters', ref2: 'Maps' }],
])('components whose ids are counted anew keep their ARKs after %s', async (_, later, expected) => {
  expect(await partsAfter(['Letters', 'Maps'], ...later)).toEqual(expected);
});
