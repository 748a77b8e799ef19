import { join } from 'node:path';
import { mergeRegister } from '../../catalogue/register/merge.ts';
import { lendRegister } from '../../catalogue/register/saved.ts';
import { commit, inTransaction } from '../../publish/commit.ts';

/** Gives a throw-away site the ARKs and take-downs of the real one. Both are named by their data folders. */
export async function borrowRegister(from: string, to: string): Promise<void> {
  const path = join(to, 'register.sqlite');
  lendRegister(from, path);
  await inTransaction(
    to,
    () => {},
    (transaction) => {
      mergeRegister(transaction, path);
      transaction.makesGeneration = transaction.after.lastId() > 0;
      commit(transaction, transaction.before.setup(), 'nothing', {});
    },
  );
}
