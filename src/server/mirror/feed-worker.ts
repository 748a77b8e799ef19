import { type Frame, readFeed } from '../../catalogue/feed.ts';
import { encodeFrame } from './frames.ts';

let frames: AsyncGenerator<Frame>;

export function setUp({ data, from }: { data: string; from: string | undefined }): void {
  frames = readFeed(data, from);
}

/** Returns the next frame, or nothing after the last. */
export async function nextFrame(): Promise<Uint8Array | undefined> {
  const next = await frames.next();
  return next.done ? undefined : encodeFrame(next.value);
}

export async function tearDown(): Promise<void> {
  await frames.return(undefined);
}
