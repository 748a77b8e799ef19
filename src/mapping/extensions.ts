import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { FixDefinition, FixStore } from '../fix/definition.ts';
import type { StoreIndex } from './stores.ts';

/** The files of a user's own functions, and of the stores for `lookup_in_store` by name. */
export interface ExtensionFiles {
  plugins?: string[];
  stores?: Record<string, string>;
}

/** The extensions as they are sent to each thread, so that the stores are indexed only once. */
export interface IndexedExtensions {
  plugins: string[];
  stores: Record<string, StoreIndex>;
}

export interface Extensions {
  plugins?: FixDefinition[];
  stores?: Record<string, FixStore>;
}

// Most mappings have no stores or plugins, so the code for each is loaded when it is needed.

export async function indexExtensions({ plugins = [], stores = {} }: ExtensionFiles): Promise<IndexedExtensions> {
  const indexes: [string, StoreIndex][] = [];
  for (const [name, path] of Object.entries(stores)) {
    indexes.push([name, await (await import('./stores.ts')).indexStore(path)]);
  }
  return { plugins, stores: Object.fromEntries(indexes) };
}

export async function openExtensions({ plugins, stores }: IndexedExtensions): Promise<Extensions> {
  const opened: [string, FixStore][] = [];
  for (const [name, index] of Object.entries(stores)) {
    opened.push([name, (await import('./stores.ts')).openStore(index)]);
  }
  return {
    plugins: plugins.length > 0 ? await (await import('./plugins.ts')).loadPlugins(plugins) : [],
    stores: Object.fromEntries(opened),
  };
}

const IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?['"`](\.{0,2}\/[^'"`\n]+)['"`]/g;

/** The plugins, and all that they import by a path. Installed packages are left out. */
export function pluginFiles(plugins: string[]): string[] {
  const paths = new Set(plugins);
  // The loop also visits what it adds.
  for (const path of paths) for (const imported of importsOf(path)) paths.add(imported);
  return [...paths];
}

function importsOf(path: string): string[] {
  // A missing file is reported when the plugin is loaded, and an import in a comment may name one.
  const text = orNothing(() => readFileSync(path, 'utf8')) ?? '';
  return [...text.matchAll(IMPORT)].flatMap(
    ([, name = '']) => orNothing(() => createRequire(realpathSync(path)).resolve(name)) ?? [],
  );
}

function orNothing(attempt: () => string): string | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** A hash that changes with the content of any plugin or store. */
export async function digestOfExtensions({ plugins = [], stores = {} }: ExtensionFiles): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(Object.keys(stores)));
  for (const path of [...pluginFiles(plugins), ...Object.values(stores)]) {
    for await (const chunk of createReadStream(path)) hash.update(chunk);
  }
  return hash.digest('hex').slice(0, 16);
}
