// Pages are made on the thread that answers ARKs, so a long list lets other requests come between its parts.
import { setImmediate } from 'node:timers/promises';
import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';

const AT_ONCE = 25;

export async function mapInTurns<Item, Result>(items: Item[], each: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(each(item)) % AT_ONCE === 0) await setImmediate();
  return results;
}

/** Writes the markup in turns too, which is half of the work. */
export async function drawInTurns<Item>(items: Item[], draw: (item: Item) => JSX.Element): Promise<Child> {
  return raw((await mapInTurns(items, (item) => draw(item).toString())).join(''));
}
