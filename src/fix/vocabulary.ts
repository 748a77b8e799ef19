import { didYouMean, UserError } from '../support/errors.ts';
import type { FixDefinition } from './definition.ts';
import { BUILT_IN, unsupportedReason } from './table.ts';

const USAGE = {
  function: 'Write it as a statement of its own.',
  condition: 'Put "if", "unless", "select" or "reject" before it.',
  bind: 'Put "do" before it, and "end" after its statements.',
};

/** The names that a script may use. A plugin's definition takes the place of a built-in one of the same name. */
export class Vocabulary {
  private readonly kinds = {
    function: new Map<string, FixDefinition>(),
    condition: new Map<string, FixDefinition>(),
    bind: new Map<string, FixDefinition>(),
  };

  constructor(plugins: readonly FixDefinition[] = []) {
    for (const definition of [...BUILT_IN.flatMap((group) => group.definitions), ...plugins]) {
      for (const name of [definition.name, ...(definition.aliases ?? [])])
        this.kinds[definition.kind].set(name, definition);
    }
  }

  find(kind: FixDefinition['kind'], name: string): FixDefinition {
    const definition = this.kinds[kind].get(name);
    if (definition !== undefined) return definition;
    const [other] = this.named(name);
    if (other !== undefined) throw new UserError(`"${name}" is a ${other.kind}, not a ${kind}. ${USAGE[other.kind]}`);
    throw unknownName(kind, name, [...this.kinds[kind].keys()]);
  }

  /** The definitions of any kind that have this name; at least one. */
  findAll(name: string): FixDefinition[] {
    const found = this.named(name);
    if (found.length > 0) return found;
    const known = Object.values(this.kinds).flatMap((names) => [...names.keys()]);
    throw unknownName('function, condition or bind', name, known);
  }

  private named(name: string): FixDefinition[] {
    return Object.values(this.kinds).flatMap((names) => names.get(name) ?? []);
  }
}

function unknownName(what: string, name: string, known: string[]): UserError {
  const reason = unsupportedReason(name);
  if (reason)
    return new UserError(`Catmandu's "${name}" is not supported: ${reason}. A JavaScript plugin can take its place.`);
  return new UserError(
    `There is no ${what} "${name}".${didYouMean(name, known) || ' If it is your own, load its plugin.'}`,
  );
}
