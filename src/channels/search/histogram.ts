import { MAX_YEAR } from '../../support/fold.ts';

const MAX_BARS = 36;
const WIDTHS = [1, 2, 5, 10, 20, 25, 50];
/** This share of the earliest and latest years goes into an open-ended bar, so that outliers do not set the scale. */
const TAIL = 0.005;

/** A range of years, with both ends included. The first period may lack `from`, and the last may lack `to`. */
interface Period {
  from?: number;
  to?: number;
}

export interface Bar extends Period {
  count: number;
}

/** Counts records by period, with bars for the empty periods between. Each record gives all its years. */
export function histogramOf(records: number[][]): Bar[] {
  const frequencies = new Map<number, number>();
  for (const own of records) for (const year of own) frequencies.set(year, (frequencies.get(year) ?? 0) + 1);
  const bars = periodsOf(frequencies).map((period): Bar => ({ ...period, count: 0 }));
  const barOf = new Map([...frequencies.keys()].map((year) => [year, bars.find(({ to = year }) => year <= to) as Bar]));
  for (const own of records) {
    const places = own.map((year) => barOf.get(year) as Bar);
    for (const bar of places.length > 1 ? new Set(places) : places) bar.count++;
  }
  return bars;
}

export function periodsOf(frequencies: Map<number, number>): Period[] {
  const years = [...frequencies].sort(([a], [b]) => a - b);
  if (years.length === 0) return [];
  const tail = Math.floor(years.reduce((sum, [, count]) => sum + count, 0) * TAIL);
  const [first, last] = [yearAfter(tail, years), yearAfter(tail, years.toReversed())];
  const width = widthFor(first, last);
  const [start, end] = [Math.floor(first / width) * width, (Math.floor(last / width) + 1) * width];
  const periods: Period[] = years.some(([year]) => year < start) ? [{ to: start - 1 }] : [];
  for (let from = start; from < end; from += width) {
    periods.push({ from: Math.max(from, -MAX_YEAR), to: from + width - 1 });
  }
  return years.some(([year]) => year >= end) ? [...periods, { from: end }] : periods;
}

function yearAfter(skipped: number, years: [year: number, count: number][]): number {
  let passed = 0;
  for (const [year, count] of years) {
    passed += count;
    if (passed > skipped) return year;
  }
  return Number.NaN;
}

function widthFor(first: number, last: number): number {
  for (let scale = 1; ; scale *= 100) {
    const width = WIDTHS.map((one) => one * scale).find(
      (one) => Math.floor(last / one) - Math.floor(first / one) < MAX_BARS,
    );
    if (width) return width;
  }
}
