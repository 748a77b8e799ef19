import { Console } from 'node:console';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { z } from 'zod';
import type { BindContext, FixDefinition } from '../fix/definition.ts';
import { messageOf, UserError } from '../support/errors.ts';
import type { Value } from '../support/record.ts';

const name = z.string().regex(/^[a-z]\w*$/, 'must be a lower-case letter followed by letters, digits or _');
const record = z.record(z.string(), z.json());

const declaration = z.strictObject({
  kind: z.enum(['function', 'condition', 'bind']),
  name,
  aliases: z.array(name).optional(),
  arguments: z
    .array(z.string())
    .refine((names) => /^(?:\w+ )*(?:\w+\? )*(?:\w+\.\.\. )?$/.test(names.map((each) => `${each} `).join('')), {
      error: 'must be plain names, then names that end in ?, then at most one that ends in ...',
    })
    .optional(),
  options: z.record(z.string(), z.string()).optional(),
  summary: z.string(),
  example: z.looseObject({ fix: z.string(), input: record, result: record.nullable().optional() }),
  prepare: z.custom((value) => typeof value === 'function', 'must be a function'),
});

/** Loads a user's own functions, conditions and binds. A module's default export is one declaration or a list. */
export async function loadPlugins(
  paths: string[],
  mayReject: (path: string) => boolean = () => true,
): Promise<FixDefinition[]> {
  // Records are written to standard output, so a plugin's console.log is sent to standard error.
  globalThis.console = new Console(process.stderr);
  const definitions: FixDefinition[] = [];
  const declaredIn = new Map<string, string>();
  for (const path of new Map(paths.map((each) => [resolve(each), each])).values()) {
    const declared = await loadPlugin(path);
    const plugin = { mayReject: mayReject(path) };
    for (const definition of declared) {
      for (const each of [definition.name, ...(definition.aliases ?? [])]) {
        const what = `${definition.kind} "${each}"`;
        const earlier = declaredIn.get(what);
        if (earlier) throw new UserError(`The ${what} is declared in ${earlier} and again in ${path}. Rename one.`);
        declaredIn.set(what, path);
      }
      definitions.push({ ...definition, plugin });
    }
  }
  return definitions;
}

async function loadPlugin(path: string): Promise<FixDefinition[]> {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) throw new UserError(`The plugin ${path} does not exist.`);
  if (!file.isFile()) throw new UserError(`The plugin ${path} is not a file. Name a JavaScript module.`);
  const module = await import(pathToFileURL(resolve(path)).href).catch((error: unknown) => {
    const remedy =
      error instanceof SyntaxError
        ? ` It must be a JavaScript module named *.mjs; "node --check ${path}" shows the line.`
        : '';
    throw new UserError(`The plugin ${path} cannot be loaded: ${messageOf(error)}.${remedy}`, { cause: error });
  });
  const declared: unknown[] = [module.default ?? []].flat();
  if (declared.length === 0) {
    throw new UserError(
      `The plugin ${path} declares nothing. Write: export default [{ kind, name, summary, example, prepare }]`,
    );
  }
  return declared.map((candidate, index) => {
    const [issue] = declaration.safeParse(candidate).error?.issues ?? [];
    if (issue === undefined) return synchronous(candidate as FixDefinition);
    const label = z.object({ name: z.string() }).safeParse(candidate).data?.name;
    const key = issue.path.length > 0 ? `"${issue.path.join('.')}": ` : '';
    throw new UserError(
      `The plugin ${path} has a mistake in declaration ${label ? `"${label}"` : index + 1}. ${key}${issue.message}.`,
    );
  });
}

/** Refuses promises, which would be mistaken for an empty record or for a true condition. */
function synchronous(definition: FixDefinition): FixDefinition {
  const refusal = (): UserError =>
    new UserError(
      `"${definition.name}" is asynchronous, which a plugin cannot be. Load what it needs at the top of its module.`,
    );
  const notPromise = <Result>(result: Result): Result => {
    if (!(result instanceof Promise)) return result;
    // If the promise were rejected with no handler, the process would end.
    result.catch(() => {});
    throw refusal();
  };
  const prepare = (context: BindContext, ...values: string[]): unknown => {
    const run = notPromise(definition.prepare(context, ...values));
    if (types.isAsyncFunction(run)) throw refusal();
    return typeof run === 'function' ? (data: Value) => notPromise(run(data)) : run;
  };
  return { ...definition, prepare } as FixDefinition;
}
