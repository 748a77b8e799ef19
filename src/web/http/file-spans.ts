// Sends stretches of a file as one download.
import { closeSync, openSync, read } from 'node:fs';
import type { Socket } from 'node:net';
import type { Span } from '../../channels/dumps/dump-file.ts';

const CHUNK_BYTES = 2 ** 18;

/**
 * Streams the bytes from `start` to `end`, inclusive, of the joined spans. The file is opened at once, so that the
 * download goes on if a publish deletes it. It is closed with the client's `socket`, since the server does not cancel
 * a stream that it has not begun to send.
 */
export function streamSpans(path: string, spans: Span[], start: number, end: number, socket?: Socket): ReadableStream {
  const fd = openSync(path, 'r');
  async function* chunks(): AsyncGenerator<Buffer> {
    let before = 0;
    for (const [offset, length] of spans) {
      const stop = Math.min(length, end + 1 - before);
      for (let at = Math.max(0, start - before); at < stop; ) {
        const chunk = await readChunk(fd, offset + at, Math.min(CHUNK_BYTES, stop - at));
        at += chunk.length;
        yield chunk;
      }
      before += length;
    }
  }
  const source = chunks();
  let isOpen = true;
  const release = async (): Promise<void> => {
    if (!isOpen) return;
    isOpen = false;
    socket?.off('close', release);
    // A read that is under way must end before its descriptor can go to another file.
    await source.return(undefined);
    closeSync(fd);
  };
  socket?.once('close', release);
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await source.next().catch((error) => release().then(() => Promise.reject(error)));
      if (!isOpen) return;
      if (!done) return controller.enqueue(value);
      controller.close();
      await release();
    },
    cancel: release,
  });
}

function readChunk(fd: number, position: number, length: number): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    read(fd, Buffer.allocUnsafe(length), 0, length, position, (error, size, bytes) => {
      if (error || size === 0) reject(error ?? new Error('A file of the dumps has been cut short.'));
      else resolve(bytes.subarray(0, size));
    }),
  );
}
