import { didYouMean, type Warn } from '../support/errors.ts';
import { type FixDefinition, type Options, signature } from './definition.ts';
import { describePlace, FixScriptError } from './errors.ts';
import type { Argument, Call } from './parse.ts';

const MAX_ARGUMENT = 1_000_000;

/** Sorts a call's arguments into values and options, as its definition declares them, with variables filled in. */
export function readArguments(
  call: Call,
  definition: FixDefinition,
  variables: Options,
  warn: Warn,
): { values: string[]; options: Options } {
  const names = definition.arguments ?? [];
  const texts = call.arguments.map((argument) => fillVariables(argument, variables));
  const missing = names.filter((name) => !/(?:\?|\.\.\.)$/.test(name))[texts.length];
  if (missing !== undefined) {
    throw new FixScriptError(
      `"${call.name}" lacks its argument "${missing}". Write ${signature(definition)}.`,
      call.place,
    );
  }
  const count = names.at(-1)?.endsWith('...') ? texts.length : names.length;
  const known = Object.keys(definition.options ?? {});
  const options: Record<string, string> = Object.create(null);
  for (let i = count; i < texts.length; i += 2) {
    const { place } = call.arguments[i] as Argument;
    const name = (texts[i] as string).replace(/^-/, '');
    const value = texts[i + 1];
    if (value === undefined) {
      const problem =
        known.length > 0 ? `The option "${name}" has no value.` : `"${texts[i]}" is one argument too many.`;
      throw new FixScriptError(
        `${problem} Write ${signature(definition)}, with quotes around text that has a comma or colon.`,
        place,
      );
    }
    if (known.includes(name) || known.includes('*')) options[name] = value;
    else {
      // Catmandu ignores these, so scripts that work there have them.
      const problem = `"${call.name}" has no option "${name}".${didYouMean(name, known)}`;
      warn('unknown option in a script, ignored', `${describePlace(place)}: ${problem}`);
    }
  }
  return { values: texts.slice(0, count), options };
}

/** `\$[a-z]` and `$[0-9]` are left alone, as they are parts of patterns. An unknown name is an error. */
function fillVariables({ text, place }: Argument, variables: Options): string {
  if (!text.includes('$[')) return text;
  let length = text.length;
  return text.replace(/\\.|\$\[([\w.$-]+)\]/gs, (whole, name: string | undefined) => {
    if (name === undefined) return whole;
    const value = name === '$' ? '$' : variables[name];
    if (value === undefined && /^[A-Za-z_]\w*$/.test(name)) {
      throw new FixScriptError(
        `The variable "${name}" has no value.${didYouMean(name, Object.keys(variables))} Give it one with --var, ` +
          `put_var or call_macro, or write $[$][${name}] for the text itself.`,
        place,
      );
    }
    length += value?.length ?? 0;
    if (length > MAX_ARGUMENT)
      throw new FixScriptError(`An argument may have at most ${MAX_ARGUMENT} characters.`, place);
    return value ?? whole;
  });
}
