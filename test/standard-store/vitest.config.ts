import { resolve } from 'node:path';
import { defineProject } from 'vitest/config';

export default defineProject({
  test: {
    name: 'standard-store',
    root: resolve(import.meta.dirname, '../..'),
    // Tests of the time limit are left out, since nothing can stop a query in this store.
    include: ['test/web/fragments.test.ts', 'test/sparql/{datasets,terms}.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/standard-store/setup.ts'],
    setupFiles: ['test/support/seed.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
