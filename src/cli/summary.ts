import { keptAbsentSentences, type Report } from '../pipeline/report.ts';
import type { Committed } from '../publish/commit.ts';
import type { Comparison } from '../publish/guard/comparison.ts';
import type { Publication } from '../publish/publish.ts';
import { plural } from '../support/plural.ts';
import { tableLines } from './table.ts';
import { say } from './terminal.ts';

export function sayWarnings({ warnings }: Report): void {
  for (const [kind, { count, examples }] of warnings) {
    say(`Warning: ${kind} (${plural(count, 'time')})${examples.map((example) => `\n  ${example}`).join('')}`);
  }
  warnings.clear();
}

/** Tells what became of the records, and sets the exit status if any was skipped. */
export function saySummary(report: Report, done: 'published' | 'converted'): void {
  const { mapped, repeated, superseded, holdings, deleted, rejected, skipped } = report.counts;
  const counts = {
    [done]: mapped,
    ...(done === 'published' && { repeated }),
    ...(superseded > 0 && { superseded }),
    holdings,
    deleted,
    ...(rejected > 0 && { rejected }),
    skipped,
  };
  const parts = Object.entries(counts).map(([outcome, count]) => `${count.toLocaleString('en')} ${outcome}`);
  sayWarnings(report);
  say(`Read ${plural(report.read, 'record')}: ${parts.join(', ')}.`);
  const unmatched =
    report.unmatchedNotices > 0 ? `; ${report.unmatchedNotices} named no record that the source holds` : '';
  if (report.notices > 0) say(`Also read ${plural(report.notices, 'deletion notice')} without a record${unmatched}.`);
  if (skipped > 0) process.exitCode = 2;
}

export function sayPublication(report: Report, publication: Publication, isDryRun: boolean): void {
  const { read, notices, unchanged, knownFiles, supersededFiles, heldElsewhere } = report;
  if (knownFiles > 0) say(`Passed over ${plural(knownFiles, 'file')} that had been loaded before.`);
  if (supersededFiles > 0)
    say(`Passed over ${plural(supersededFiles, 'file')} that a later whole export has replaced.`);
  if (read + notices > 0 || knownFiles + supersededFiles === 0) saySummary(report, 'published');
  else sayWarnings(report);
  if (unchanged > 0) say(`Of these, ${unchanged.toLocaleString('en')} had not changed.`);
  if (report.counts.superseded > 0) say('A superseded record was not applied, as its source has a newer change to it.');
  if (heldElsewhere > 0) say(`Kept ${plural(heldElsewhere, 'deleted record')} live that another source still holds.`);
  const { remapped } = publication;
  if (remapped > 0) say(`Mapped ${plural(remapped, 'stored record')} again, as the mapping has changed.`);
  sayGeneration(publication, isDryRun, keptAbsentSentences(report));
}

/** `remarks` are added to the generation's line, since that is the line that people read. */
export function sayGeneration(
  { generation, changes, comparison, refusal }: Committed,
  isDryRun: boolean = false,
  remarks: string[] = [],
): void {
  if (isDryRun) sayComparison(comparison);
  const [added, changed, withdrawn] = [changes.added, changes.changed, changes.withdrawn].map((n) =>
    n.toLocaleString('en'),
  );
  const size = `${isDryRun ? 'would have' : 'has'} ${plural(generation.liveRecords, 'record')}`;
  const headline = `Generation ${generation.number} ${size}: ${added} new, ${changed} changed, ${withdrawn} withdrawn.`;
  say([headline, ...remarks].join(' '));
  if (refusal) say(`${refusal.message} It needs --confirm-code ${refusal.code}.`);
  if (isDryRun) say('This was a dry run. Nothing was published.');
}

function sayComparison({ compared, records, properties }: Comparison): void {
  if (properties.length === 0) return;
  const sample = `, estimated from ${compared.toLocaleString('en')} of the ${plural(records, 'record')}`;
  const rows = properties.map(({ gained, lost, name }) => [gained, lost, name]);
  const [heading, ...lines] = [...tableLines(['Gained', 'Lost', 'Property'], () => rows)].map((line) => line.trimEnd());
  say(`Triples by property${compared < records ? sample : ''}:\n${heading}`);
  const indent = ' '.repeat((heading as string).indexOf('Property') + 2);
  for (const [index, { examples }] of properties.entries()) {
    const shown = examples.flatMap(({ record, before, after }) => [
      record,
      ...(before && [`  before: ${before}`]),
      ...(after && [`  after:  ${after}`]),
    ]);
    say([lines[index], ...shown].join(`\n${indent}`));
  }
}
