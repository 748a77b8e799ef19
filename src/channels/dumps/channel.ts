import { rmSync } from 'node:fs';
import { exclusively } from '../../support/lock.ts';
import type { Channel } from '../channel.ts';
import { Follower } from '../follower.ts';
import { currentDumps, dumpsFolder, dumpsLock } from './dumps.ts';

export const dumpsChannel: Channel = {
  title: 'The dumps',
  folder: dumpsFolder,
  update: ({ data }, catalogue) => currentDumps(data, catalogue),
  follower: ({ site, catalogue, log }) =>
    new Follower(
      () => currentDumps(site.data, catalogue),
      (reason) => log(`The dumps are not available: ${reason}`),
    ),
  async erase({ data }, catalogue) {
    // New dumps reuse only the blocks that did not have the record. If they cannot be built, the old ones are deleted.
    await currentDumps(data, catalogue).catch(() =>
      exclusively(dumpsLock(data), async () => rmSync(dumpsFolder(data), { recursive: true, force: true })),
    );
  },
};
