// Joins compiled statements into sequences and branches. This is the inner loop of every conversion.
import type { Value } from '../support/record.ts';
import { doNothing, REJECT, type Step, type Test } from './definition.ts';
import { type Place, runError } from './errors.ts';

export interface PlacedStep {
  step: Step;
  place: Place;
}

interface PlacedBranch {
  test: Test;
  when: boolean;
  body: Step;
  place: Place;
}

/** The statement that is running. A time-out stops the script without running `finally`, so this then names it. */
let running: Place | undefined;
let forcedFailure: { place: Place; problem: string } | undefined;

/** Gives the statement at which this thread was interrupted, if it was in a script. */
export function takeInterrupted(): Place | undefined {
  const place = running;
  running = forcedFailure = undefined;
  return place;
}

/** While `work` runs, the statement at `place` fails with `problem` instead of running. */
export function failingAt<Result>(place: Place, problem: string, work: () => Result): Result {
  forcedFailure = { place, problem };
  try {
    return work();
  } finally {
    forcedFailure = undefined;
  }
}

function enter(place: Place): void {
  running = place;
  if (forcedFailure !== undefined && isSame(place, forcedFailure.place)) throw new Error(forcedFailure.problem);
}

/** Compares two places by content, because the script may have been compiled again in between. */
function isSame(one: Place, other: Place): boolean {
  return one.offset === other.offset && one.script.text === other.script.text;
}

/**
 * A statement, a test or a jump. Branches, macros and included files are laid out in one flat list of these, since a
 * call for each block would cost as much as its statements.
 */
interface Instruction {
  step: Step | undefined;
  test: Test | undefined;
  when: boolean;
  /** How many of the next instructions are passed over by a jump, or by a test that does not give `when`. */
  skip: number;
  place: Place;
}

const instructionsOf = new WeakMap<Step, Instruction[]>([[doNothing, []]]);

function instruction(place: Place, { step, test, when = true, skip = 0 }: Partial<Instruction>): Instruction {
  return { step, test, when, skip, place };
}

export function sequence(all: PlacedStep[]): Step {
  return runner(all.flatMap(({ step, place }) => instructionsOf.get(step) ?? instruction(place, { step })));
}

/** Runs the first branch whose test gives `when`. The bodies and `otherwise` must have been made by `sequence`. */
export function choice(branches: PlacedBranch[], otherwise: Step): Step {
  const parts = [instructionsOf.get(otherwise) as Instruction[]];
  let rest = (parts[0] as Instruction[]).length;
  for (const { test, when, body, place } of branches.toReversed()) {
    const jump = rest > 0 ? [instruction(place, { skip: rest })] : [];
    const block = (instructionsOf.get(body) as Instruction[]).concat(jump);
    parts.push(block, [instruction(place, { test, when, skip: block.length })]);
    rest += block.length + 1;
  }
  return runner(parts.reverse().flat());
}

function runner(instructions: Instruction[]): Step {
  if (instructions.length === 0) return doNothing;
  const run: Step = (data) => execute(instructions, data);
  instructionsOf.set(run, instructions);
  return run;
}

function execute(instructions: Instruction[], data: Value): ReturnType<Step> {
  const outer = running;
  let current = data;
  let i = 0;
  try {
    for (; i < instructions.length; i++) {
      const { step, test, when, skip, place } = instructions[i] as Instruction;
      enter(place);
      if (step !== undefined) {
        const result = step(current);
        if (result === undefined) continue;
        if (result === REJECT) return REJECT;
        current = result;
      } else if (test === undefined || Boolean(test(current)) !== when) i += skip;
    }
  } catch (error) {
    throw runError(error, (instructions[i] as Instruction).place);
  } finally {
    running = outer;
  }
  return current === data ? undefined : current;
}

/** Runs a bind as `do` does: its changes stay, but its result does not replace the record. */
export function withoutResult(step: Step): Step {
  return step === doNothing ? step : (data) => (step(data) === REJECT ? REJECT : undefined);
}
