import type { Child } from 'hono/jsx';
import { standalonePage } from '../../support/standalone-page.tsx';
import type { FlawKind, QualityReport } from './quality.ts';
import { count, percentage, sectionsOf, verdict } from './text-report.ts';

interface Bar {
  label: Child;
  figure: string;
  /** The bar's length, from 0 to 1. */
  length: number;
  remark: string;
}

export function htmlReport(report: QualityReport): string {
  const title = `Quality of ${report.title}`;
  const sections = sectionsOf(report);
  const all = sections.flatMap(([, kinds]) => kinds);
  const most = Math.max(...all.map((kind) => kind.count));
  const overview = all.map((kind, index) => ({
    label: <a href={`#flaw-${index}`}>{kind.kind}</a>,
    figure: count(kind.count),
    length: kind.count / most,
    remark: count(kind.distinctValues),
  }));
  const completeness = report.completeness.map(({ label, property, share, lacking }) => ({
    label: label === property ? label : [label, ' ', <small>{property}</small>],
    figure: percentage(share),
    length: share,
    remark: lacking.join(', '),
  }));
  return standalonePage(title, [
    <h1>{title}</h1>,
    <p>{verdict(report)}</p>,
    all.length > 0 && [<h2>At a glance</h2>, chart(['Flaw', 'Times', 'Different values'], overview)],
    sections.map(([heading, kinds]) => [<h2>{heading}</h2>, kinds.map((kind) => flaw(kind, all.indexOf(kind)))]),
    completeness.length > 0 && [
      <h2>How many records have each property</h2>,
      chart(['Property', 'Share', 'Some records without it'], completeness),
    ],
  ]);
}

function flaw({ kind, distinctValues, values }: FlawKind, index: number): Child {
  const bars = values.map(({ value, count: times, records }) => ({
    label: <bdi>{value || '—'}</bdi>,
    figure: count(times),
    length: times / (values[0]?.count ?? 1),
    remark: records.join(', '),
  }));
  return (
    <section id={`flaw-${index}`}>
      <h3>{kind}</h3>
      {chart(['Value', 'Times', 'Some records with it'], bars)}
      {distinctValues > values.length && <p class="faint">And {count(distinctValues - values.length)} more.</p>}
    </section>
  );
}

function chart([first, second, third]: string[], bars: Bar[]): Child {
  return (
    <div class="wide">
      <table class="chart">
        <thead>
          <tr>
            <th scope="col" style="width:38%">
              {first}
            </th>
            <th scope="col" class="number">
              {second}
            </th>
            <td style="width:20%" />
            <th scope="col">{third}</th>
          </tr>
        </thead>
        <tbody>
          {bars.map(({ label, figure, length, remark }) => (
            <tr>
              <th scope="row">{label}</th>
              <td class="number">{figure}</td>
              <td>
                <div class="track">
                  {length > 0 && <div class="bar" style={`width:${(length * 100).toFixed(1)}%`} />}
                </div>
              </td>
              <td class="faint">{remark}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
