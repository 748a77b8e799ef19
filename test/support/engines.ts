import { inject } from 'vitest';
import { parseDocument } from 'yaml';

/**
 * In a project that has started a remote engine, moves a site onto it. The project provides `engine` as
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
