import { expect, test } from 'vitest';
import { Follower } from '../../src/channels/channel.ts';

const generationOf = (number) => ({ number, stamp: `${number}` });

/** Follows a catalogue in its third generation, whose second took a record down. Each build reaches the next number. */
async function answeringAfter(...numbers) {
  const catalogue = { generation: () => generationOf(3), hasTakedownSince: (number) => number < 2 };
  const follower = new Follower(
    async () => ({ generation: generationOf(numbers.shift()) }),
    () => {},
  );
  await follower.follow(generationOf(numbers[0]));
  return (await follower.answering(catalogue))?.generation.number;
}

test('a request is answered from an earlier generation at once, unless a take-down has come since', async () => {
  expect([await answeringAfter(2, 3), await answeringAfter(1, 3)]).toEqual([2, 3]);
});

test('it gets nothing if the channel does not get past the take-down', async () => {
  expect(await answeringAfter(1, 1)).toBeUndefined();
});
