import type { Child } from 'hono/jsx';
import { datasetsInSparql } from '../../descriptions/coverage.ts';
import type { View } from '../view.ts';

/** Warns on a page with answers from SPARQL if that has only some datasets. */
export function coverageNotice({ t, language, links, live }: View): Child {
  const names = datasetsInSparql(live);
  if (!names) return null;
  const { datasets } = live.catalogue.setup();
  const titleOf = (name: string): string => datasets.find((one) => one.name === name)?.title ?? name;
  return (
    <p class="notice" lang={language}>
      {t.sparql.partial}{' '}
      {names.map((name, i) => [i > 0 && ', ', <a href={`${links.root}/datasets/${name}`}>{titleOf(name)}</a>])}.
    </p>
  );
}
