import { plural } from '../../support/plural.ts';
import type { FlawKind, QualityReport } from './quality.ts';

export function count(number: number): string {
  return number.toLocaleString('en');
}

/** A share is never rounded to 100% or 0%, which would hide the few records that differ. */
export function percentage(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}

export function verdict({ records, conforms, violations }: QualityReport): string {
  const total = violations.reduce((sum, kind) => sum + kind.count, 0);
  const outcome = conforms ? 'The data conforms to the shapes.' : `The shapes are violated ${plural(total, 'time')}.`;
  return `${plural(records, 'record')} checked. ${outcome}`;
}

export function sectionsOf({ violations, skipped, findings }: QualityReport): [heading: string, kinds: FlawKind[]][] {
  const sections: [string, FlawKind[]][] = [
    ['Violations of the shapes', violations],
    ['Records that cannot be published', skipped],
    ['To do', findings],
  ];
  return sections.filter(([, kinds]) => kinds.length > 0);
}

export function textReport(report: QualityReport): string {
  const lines = [`Quality of ${report.title}`, verdict(report)];
  for (const [heading, kinds] of sectionsOf(report)) lines.push('', heading.toUpperCase(), ...kinds.flatMap(kindLines));
  if (report.completeness.length > 0) lines.push('', 'HOW MANY RECORDS HAVE EACH PROPERTY', '');
  for (const { label, property, share, records, lacking } of report.completeness) {
    const examples = share >= 0.5 && lacking.length > 0 ? `; not in ${lacking.join(', ')}` : '';
    const name = label === property ? label : `${label} (${property})`;
    lines.push(`${percentage(share).padStart(7)} ${count(records).padStart(10)}  ${name}${examples}`);
  }
  // Values come from records, whose control characters must not act on a terminal.
  return `${lines.map((line) => line.replace(/[\0-\x1f\x7f-\x9f]/g, '\ufffd')).join('\n')}\n`;
}

function kindLines({ kind, count: total, distinctValues, values }: FlawKind): string[] {
  const more = distinctValues - values.length;
  return [
    '',
    `${kind} (${count(total)})`,
    ...values.map(({ value, count: times, records }) => {
      return `${count(times).padStart(9)}  ${value && `${JSON.stringify(value)} `}in ${records.join(', ')}`;
    }),
    ...(more > 0 ? [`${' '.repeat(11)}and ${count(more)} more`] : []),
  ];
}
