// The register in the order in which it changed, for harvesters. A record that changes moves to the end, so a
// harvester that is halfway through the list misses nothing.
import { type Catalogue, type FullEntry, type Generation, namesIn, SELECT_FULL_ENTRIES } from './catalogue.ts';

export interface Position {
  generation: number;
  id: number;
}

export interface Scope {
  /** As `toISOString` gives it; inclusive. */
  until?: string;
  /** Its members, and those that have left it. */
  dataset?: string;
}

/** The records that are in the same datasets, and have left the same. Each such group has its own stretch of an index. */
type Group = [datasets: string, pastDatasets: string];
type Part = { where: string; values: string[] };

const EVERY_RECORD: Part = { where: 'records INDEXED BY records_by_generation WHERE true', values: [] };
const OF_GROUP = 'records INDEXED BY records_by_sets WHERE datasets = ? AND past_datasets = ?';

/** Just before the first record that changed at or after this time. */
export function positionAt({ database }: Catalogue, from: string): Position {
  const last = database.get<{ number: number }>(
    'SELECT number FROM dated_generations WHERE time < ? ORDER BY number DESC LIMIT 1',
    from,
  );
  return { generation: (last?.number ?? 0) + 1, id: 0 };
}

export function entriesAfter(catalogue: Catalogue, after: Position, scope: Scope, limit: number): FullEntry[] {
  const last = lastGenerationOf(catalogue, scope);
  const next = ({ where, values }: Part, condition: string, ...bounds: number[]): Position[] => {
    const sql = `SELECT json_group_array(json_object('generation', generation, 'id', id)) AS json
      FROM (SELECT generation, id FROM ${where} AND ${condition} ORDER BY generation, id LIMIT ?)`;
    return JSON.parse(catalogue.database.get<{ json: string }>(sql, ...values, ...bounds)?.json ?? '[]');
  };
  let first: Position[] = [];
  for (const part of after.generation > last ? [] : partsOf(catalogue, scope)) {
    // In two steps, since each can start at its place in the index.
    const rest = next(part, 'generation = ? AND id > ?', after.generation, after.id, limit);
    const later = next(part, 'generation > ? AND generation <= ?', after.generation, last, limit - rest.length);
    first = [...first, ...rest, ...later].sort((a, b) => a.generation - b.generation || a.id - b.id).slice(0, limit);
  }
  return catalogue.database.all(
    `${SELECT_FULL_ENTRIES} WHERE r.id IN (SELECT value FROM json_each(?)) ORDER BY r.generation, r.id`,
    JSON.stringify(first.map(({ id }) => id)),
  );
}

export function countFrom(catalogue: Catalogue, { generation }: Position, scope: Scope): number {
  const last = lastGenerationOf(catalogue, scope);
  const countIn = ({ where, values }: Part): number => {
    const sql = `SELECT count(*) AS count FROM ${where} AND generation BETWEEN ? AND ?`;
    return catalogue.database.get<{ count: number }>(sql, ...values, generation, last)?.count ?? 0;
  };
  return partsOf(catalogue, scope).reduce((sum, part) => sum + countIn(part), 0);
}

export function generationAt({ database }: Catalogue, number: number): { stamp: string; time: string } | undefined {
  return database.get('SELECT stamp, time FROM dated_generations WHERE number = ?', number);
}

function lastGenerationOf({ database }: Catalogue, { until = '9' }: Scope): number {
  const sql = 'SELECT number FROM dated_generations WHERE time <= ? ORDER BY number DESC LIMIT 1';
  return database.get<{ number: number }>(sql, until)?.number ?? 0;
}

/** So that a small set is listed without reading the whole register. */
function partsOf(catalogue: Catalogue, { dataset }: Scope): Part[] {
  if (dataset === undefined) return [EVERY_RECORD];
  const groups = groupsOf(catalogue).filter((group) => group.flatMap(namesIn).includes(dataset));
  return groups.map((values) => ({ where: OF_GROUP, values }));
}

/** Jumps from each group to the next. */
function groupsOf({ database }: Catalogue): Group[] {
  const first = (condition: string, ...values: string[]): { now: string; past: string } | undefined =>
    database.get(
      `SELECT datasets AS now, past_datasets AS past FROM records INDEXED BY records_by_sets WHERE ${condition}
       ORDER BY datasets, past_datasets LIMIT 1`,
      ...values,
    );
  const groups: Group[] = [];
  for (let row = first('true'); row; ) {
    groups.push([row.now, row.past]);
    row = first('datasets = ? AND past_datasets > ?', row.now, row.past) ?? first('datasets > ?', row.now);
  }
  return groups;
}

/** Finding one may mean reading many generations. It holds until a mirror fetches another history. */
const known = new WeakMap<Catalogue, Map<string, Pick<Generation, 'number' | 'stamp'>>>();

/** When a dataset first had a record. */
export function firstPublished(catalogue: Catalogue, dataset: string): string | undefined {
  const firsts = known.get(catalogue) ?? new Map<string, Pick<Generation, 'number' | 'stamp'>>();
  const first = firsts.get(dataset);
  const dated = first && generationAt(catalogue, first.number);
  if (dated && dated.stamp === first.stamp) return dated.time;
  const sql = 'SELECT number, stamp, time FROM dated_generations WHERE instr(sizes, ?) ORDER BY number LIMIT 1';
  const found = catalogue.database.get<Pick<Generation, 'number' | 'stamp'> & { time: string }>(sql, `"${dataset}":`);
  if (found) known.set(catalogue, firsts.set(dataset, found));
  return found?.time;
}

/** The latest datestamp among a dataset's members. Without any, the site's earliest. */
export function lastChangeIn(catalogue: Catalogue, dataset: string): string {
  const sql = "SELECT generation FROM records WHERE instr(' ' || datasets || ' ', ?) ORDER BY generation DESC LIMIT 1";
  const last = catalogue.database.get<{ generation: number }>(sql, ` ${dataset} `);
  return generationAt(catalogue, last?.generation ?? 1)?.time ?? new Date().toISOString();
}
