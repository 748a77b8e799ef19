// For src/formats/unpack.ts. Pasted text is never an archive, and comes in one chunk.
import type { Bytes, Member } from '../../formats/unpack.ts';

const HEAD_BYTES = 64 * 1024;

export async function* unpack(name: string, bytes: Bytes): AsyncGenerator<Member> {
  for await (const whole of bytes) {
    async function* again(): Bytes {
      yield whole;
    }
    yield { name, head: whole.subarray(0, HEAD_BYTES), bytes: again() };
  }
}
