import type { Child } from 'hono/jsx';
import type { Comparison } from '../../../publish/guard/comparison.ts';
import { table } from '../parts/frame.tsx';
import { type AdminView, numberHeading } from './frame.tsx';

/** Shows the triples that a run added and removed, or would have if it had not been refused. */
export function comparisonTable({ t, a }: AdminView, comparison: Comparison, isPublished: boolean): Child {
  const { compared, records, properties } = comparison;
  if (properties.length === 0) return undefined;
  const texts = a.comparison;
  const rows = properties.map(({ name, gained, lost, examples }) => (
    <tr>
      <th scope="row">{name}</th>
      {[gained, lost].map((count) => (
        <td class={count ? 'number' : 'number nil'}>{t.number(count)}</td>
      ))}
      <td class="messages">
        {examples.map(({ record, before, after }) => (
          <samp>
            {record}
            {before && `\n  ${texts.before}: ${before}`}
            {after && `\n  ${texts.after}: ${after}`}
          </samp>
        ))}
      </td>
    </tr>
  ));
  return [
    <h2>{texts.title}</h2>,
    !isPublished && <p class="note">{texts.refused}</p>,
    compared < records && <p class="note">{texts.sample(compared, records)}</p>,
    table(texts.title, [texts.property, numberHeading(texts.gained), numberHeading(texts.lost), texts.examples], rows),
  ];
}
