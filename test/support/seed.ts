import fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { cleanUpAll } from './clean-up.ts';

// The same cases on every run. Set SEED to explore others.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1456), numRuns: 200 });

// Test files share a process and its modules, so each leaves them as it found them.
afterAll(async () => {
  await cleanUpAll();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});
