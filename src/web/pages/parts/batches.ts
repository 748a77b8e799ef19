// Pages are built on the thread that answers ARKs, so a long list is built in batches, with other requests between
// them.
import { setImmediate } from 'node:timers/promises';
import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';

const AT_ONCE = 25;

export async function mapInBatches<Item, Result>(items: Item[], each: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(each(item)) % AT_ONCE === 0) await setImmediate();
  return results;
}

/** Converts the markup to text in batches too, since that is half of the work. */
export async function drawInBatches<Item>(items: Item[], draw: (item: Item) => JSX.Element): Promise<Child> {
  return raw((await mapInBatches(items, (item) => draw(item).toString())).join(''));
}
