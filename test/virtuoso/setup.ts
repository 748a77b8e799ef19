import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startVirtuoso } from '../support/virtuoso.ts';

export default async function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'pressmark-virtuoso-'));
  const virtuoso = await startVirtuoso(folder);
  Object.assign(process.env, virtuoso.env);
  const settings = { ...virtuoso.settings, graphPrefix: 'urn:test:{site}:' };
  project.provide('engine', { path: ['sparql', 'store'], settings });
  return async () => {
    await virtuoso.kill();
    rmSync(folder, { recursive: true, force: true });
  };
}
