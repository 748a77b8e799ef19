// Ends a child process whose parent has gone, and deletes its temporary files, as a thread of that child.
import { rmSync } from 'node:fs';

const WATCH_MS = 100;

export function setUp({ parent, scratch }: { parent: number; scratch: string }): void {
  setInterval(() => {
    if (process.ppid === parent) return;
    try {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    } finally {
      process.kill(process.pid, 'SIGKILL');
    }
  }, WATCH_MS);
}
