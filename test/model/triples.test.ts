import { expect, test } from 'vitest';
import { LETTERS, modelOf } from './support.ts';

test.each([3, 300])('each of %i values that are given twice makes one triple', (count) => {
  const about = Array.from({ length: count }, (_, i) => `Subject ${i}`);
  const { triples } = modelOf(LETTERS).describe({ title: 'Subject 0', about: [...about, ...about] });
  const texts = triples.filter(([, predicate]) => predicate.endsWith('/subject')).map(([, , { text }]) => text);
  expect(texts).toEqual(about);
});
