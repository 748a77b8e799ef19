import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Parser, termToId } from 'n3';
import { type Bench, figure, median, PRESSMARK, printTable, type Run, run, SHARED } from './measure.ts';

const FIX = join(SHARED, 'bench.fix');
const CATMANDU = ['catmandu', 'convert', 'MARC', '--type', 'XML', 'to', 'RDF', '--type', 'NTriples', '--fix', FIX];
const CATMANDU_RECORDS = 5000;
const ROUNDS = 3;

export function timeCatmandu({ scratch, fileOf }: Pick<Bench, 'scratch' | 'fileOf'>): {
  seconds: number;
  rate: number;
} {
  const { seconds } = run(CATMANDU, scratch, { input: fileOf(CATMANDU_RECORDS) });
  return { seconds, rate: CATMANDU_RECORDS / seconds };
}

/** Times the converters in turn, so that a slow spell of the machine falls on all. Gives Catmandu's rate. */
export function benchConversion({ scratch, records, fileOf, before }: Omit<Bench, 'catmanduRate'>): number {
  const few = Math.min(records, CATMANDU_RECORDS);
  const tenth = Math.ceil(records / 10);
  const [theirs, ours] = [join(scratch, 'catmandu.nt'), join(scratch, 'pressmark.nt')];
  const convert = (count: number, options: string[], output?: string, program: string[] = PRESSMARK): Run =>
    run([...program, 'convert', fileOf(count), '--to', 'ntriples', ...options], scratch, { output });

  const contenders: [name: string, count: number, time: () => Run][] = [
    ['Catmandu, `bench.fix`', few, () => run(CATMANDU, scratch, { input: fileOf(few), output: theirs })],
    [
      '`yaz-marcdump`, parsing only',
      records,
      () => run(['yaz-marcdump', '-i', 'marcxml', '-n', fileOf(records)], scratch),
    ],
    ['Pressmark, `bench.fix`', records, () => convert(records, ['--fix', FIX])],
    ['Pressmark, bundled mapping', records, () => convert(records, [])],
    ['Pressmark, bundled mapping', tenth, () => convert(tenth, [])],
  ];
  if (before)
    contenders.push(['The earlier version, bundled mapping', records, () => convert(records, [], undefined, before)]);
  const rounds = Array.from({ length: ROUNDS }, () => contenders.map(([, , time]) => time()));
  const results = contenders.map(([name, count], index) => {
    const runs = rounds.map((round) => round[index] as Run);
    const { seconds } = median(runs);
    return { name, count, seconds, rate: count / seconds, megabytes: Math.max(...runs.map((one) => one.megabytes)) };
  });
  const catmanduRate = results[0]?.rate as number;
  printTable([
    ['MARC-XML to N-Triples', 'Records', 'Seconds', 'Records/s', '× Catmandu', 'Peak MB'],
    ...results.map(({ name, count, seconds, rate, megabytes }) => [
      name,
      ...[figure(count), figure(seconds, 1), figure(rate), figure(rate / catmanduRate, 1), figure(megabytes)],
    ]),
  ]);

  convert(few, ['--fix', FIX], ours);
  compareGraphs(theirs, ours, few);
  return catmanduRate;
}

function compareGraphs(theirFile: string, ourFile: string, records: number): void {
  const [theirs, ours] = [graphOf(theirFile), graphOf(ourFile)];
  const differences = [...[...theirs].filter((one) => !ours.has(one)), ...[...ours].filter((one) => !theirs.has(one))];
  if (differences.length > 0) {
    throw new Error(`The graphs differ in ${differences.length} triples, as in\n${differences.slice(0, 5).join('\n')}`);
  }
  console.log(`Both give the same ${figure(ours.size)} triples for the first ${figure(records)} records.\n`);
}

function graphOf(file: string): Set<string> {
  const quads = new Parser({ format: 'N-Triples' }).parse(readFileSync(file, 'utf8'));
  return new Set(
    quads.map(({ subject, predicate, object }) => [subject, predicate, object].map((term) => termToId(term)).join(' ')),
  );
}
