import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReadOnlyDataset } from '../../src/commands/validate/read-only-dataset.ts';
import { datasetOf, rdf } from '../../src/rdf/rdfjs.ts';

test('a match finds what an ordinary dataset finds, also among terms that share a value', () => {
  const name = fc.constantFrom(rdf.namedNode('a'), rdf.namedNode('b'));
  const resource = fc.oneof(name, fc.constant(rdf.blankNode('a')));
  const term = fc.oneof(resource, fc.constantFrom(rdf.literal('a'), rdf.literal('a', 'en')));
  const quads = fc.array(fc.tuple(resource, name, term).map((terms) => rdf.quad(...terms)));
  const pattern = fc.tuple(fc.option(term, { freq: 2 }), fc.option(name, { freq: 2 }), fc.option(term, { freq: 2 }));
  const texts = (dataset) => [...dataset].map((quad) => quad.toCanonical()).sort();
  fc.assert(
    fc.property(quads, pattern, (given, wanted) => {
      const ordinary = datasetOf(given);
      expect(texts(new ReadOnlyDataset([...ordinary]).match(...wanted))).toEqual(texts(ordinary.match(...wanted)));
    }),
  );
});
