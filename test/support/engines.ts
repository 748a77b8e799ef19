import { inject } from 'vitest';
import { parseDocument } from 'yaml';

/** Whether this project keeps each site's SPARQL index on disk. */
export const isOnDisk = () => inject('engine')?.path.includes('indexMemory') ?? false;

/**
 * In a project that tests another engine than the default, moves a site onto it. The project provides `engine` as
 * `{ path, settings }`, where `{site}` in a setting stands for a name that no other site has.
 */
export function withEngines(yaml, name) {
  const engine = inject('engine');
  if (!engine) return yaml;
  const document = parseDocument(yaml, { schema: 'failsafe' });
  if (document.errors.length > 0 || document.hasIn(engine.path)) return yaml;
  const settings = JSON.parse(JSON.stringify(engine.settings).replaceAll('{site}', name.toLowerCase()));
  document.setIn(engine.path, document.createNode(settings));
  return String(document);
}
