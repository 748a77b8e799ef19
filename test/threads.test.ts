import { expect, test } from 'vitest';
import { UserError } from '../src/support/errors.ts';
import { inNewThread, startThread } from '../src/support/threads.ts';
import { tempDir } from './support/site.ts';

test.each([false, true])('a module answers calls until it is ended (as a process: %s)', async (asProcess) => {
  const thread = startThread('support/errors', undefined, { asProcess });
  expect(await thread.call.didYouMean('titel', ['title'])).toBe(' Did you mean "title"?');
  await expect(thread.call.didYouMean('titel')).rejects.toThrow('Cannot read properties of undefined');
  expect(thread.hasRoom(1)).toBe(true);
  await thread.end();
  expect(thread.hasRoom(1)).toBe(false);
});

test.each([false, true])('killing rejects the unanswered calls (as a process: %s)', async (asProcess) => {
  const thread = startThread('support/errors', undefined, { asProcess });
  const unanswered = expect(thread.call.messageOf('late')).rejects.toThrow('The worker support/errors ended');
  await thread.kill();
  await unanswered;
});

test('killing a thread when it is idle lets it answer first', async () => {
  const thread = startThread('support/errors', undefined);
  const answer = thread.call.messageOf('in time');
  await thread.killWhenIdle();
  expect([await answer, thread.hasRoom(1)]).toEqual(['in time', false]);
});

test("an error keeps its class if it is the user's, and its code", async () => {
  await expect(inNewThread('site/site').loadSite(tempDir())).rejects.toBeInstanceOf(UserError);
  await expect(inNewThread('no/such').work()).rejects.toMatchObject({ code: 'ERR_MODULE_NOT_FOUND' });
});
