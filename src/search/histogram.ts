import { MAX_YEAR } from './fold.ts';

const MAX_BARS = 36;
const WIDTHS = [1, 2, 5, 10, 20, 25, 50];
/** So few of the earliest or latest years go into one bar, or one papyrus would squeeze five centuries of print. */
const TAIL = 0.005;

export interface Bar {
  /** Absent from a first or last bar that takes in all the rest. */
  from?: number;
  to?: number;
  count: number;
}

/** Counts records by period, with bars for the empty periods between. Each record gives all its years. */
export function histogramOf(records: number[][]): Bar[] {
  const years = Float64Array.from(records.flat()).sort();
  if (years.length === 0) return [];
  const tail = Math.floor(years.length * TAIL);
  const [first, last] = [years[tail] as number, years[years.length - 1 - tail] as number];
  const width = widthFor(first, last);
  const [low, high] = [Math.floor(first / width), Math.floor(last / width)];
  const counts = new Map<number, number>();
  for (const own of records) {
    const places = own.map((year) => Math.max(low - 1, Math.min(high + 1, Math.floor(year / width))));
    for (const place of places.length > 1 ? new Set(places) : places) counts.set(place, (counts.get(place) ?? 0) + 1);
  }
  const bars: Bar[] = [];
  for (let place = low - 1; place <= high + 1; place++) {
    const [from, to, count] = [Math.max(place * width, -MAX_YEAR), (place + 1) * width - 1, counts.get(place) ?? 0];
    if (place >= low && place <= high) bars.push({ from, to, count });
    else if (count > 0) bars.push(place < low ? { to, count } : { from, count });
  }
  return bars;
}

function widthFor(first: number, last: number): number {
  for (let scale = 1; ; scale *= 100) {
    const width = WIDTHS.map((one) => one * scale).find(
      (one) => Math.floor(last / one) - Math.floor(first / one) < MAX_BARS,
    );
    if (width) return width;
  }
}
