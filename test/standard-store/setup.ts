import { once } from 'node:events';
import { settingsAt, standardStore } from '../support/standard-store.ts';

export default async function setup(project) {
  const { server } = standardStore();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const settings = { ...settingsAt(`http://127.0.0.1:${server.address().port}`), graphPrefix: 'urn:test:{site}:' };
  project.provide('engine', { path: ['sparql', 'store'], settings });
  return () => server.close().closeAllConnections();
}
