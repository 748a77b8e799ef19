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

/** Compares two places by content, because the script may have been compiled again in between. */
function isSame(one: Place, other: Place): boolean {
  return one.offset === other.offset && one.script.text === other.script.text;
}

/**
 * A statement or a test, with what follows it. Branches, macros and included files are linked into one chain of these,
 * since a call for each block would cost as much as its statements.
 */
interface Instruction {
  run: Step | Test;
  isTest: boolean;
  /** What follows a statement, or a test that holds. */
  next: Chain;
  otherwise: Chain;
  place: Place;
}

type Chain = Instruction | undefined;

/** Puts the instructions of a block before those that follow it. */
type Link = (next: Chain) => Chain;

const links = new WeakMap<Step, Link>([[doNothing, (next) => next]]);

export function sequence(all: PlacedStep[]): Step {
  if (all.every(({ step }) => step === doNothing)) return doNothing;
  return runner((after) =>
    all.reduceRight((next: Chain, { step, place }) => {
      const link = links.get(step);
      return link ? link(next) : { run: step, isTest: false, next, otherwise: undefined, place };
    }, after),
  );
}

/** Runs the first branch whose test gives `when`. The bodies and `otherwise` must have been made by `sequence`. */
export function choice(branches: PlacedBranch[], otherwise: Step): Step {
  return runner((after) =>
    branches.reduceRight(
      (rest: Chain, { test, when, body, place }) => {
        const taken = (links.get(body) as Link)(after);
        return { run: test, isTest: true, next: when ? taken : rest, otherwise: when ? rest : taken, place };
      },
      (links.get(otherwise) as Link)(after),
    ),
  );
}

function runner(link: Link): Step {
  // Most blocks become part of a larger one, and are never run on their own.
  let first: Chain;
  const run: Step = (data) => {
    first ??= link(undefined);
    return execute(first, data);
  };
  links.set(run, link);
  return run;
}

function execute(first: Chain, data: Value): ReturnType<Step> {
  const outer = running;
  const failure = forcedFailure;
  let current = data;
  let at = first;
  try {
    while (at !== undefined) {
      const { run, place } = at;
      running = place;
      if (failure !== undefined && isSame(place, failure.place)) throw new Error(failure.problem);
      const result = run(current);
      if (at.isTest) {
        at = result ? at.next : at.otherwise;
        continue;
      }
      if (result === REJECT) return REJECT;
      if (result !== undefined) current = result;
      at = at.next;
    }
  } catch (error) {
    throw runError(error, (at as Instruction).place);
  } finally {
    running = outer;
  }
  return current === data ? undefined : current;
}

/** Runs a bind as `do` does: its changes stay, but its result does not replace the record. */
export function withoutResult(step: Step): Step {
  return step === doNothing ? step : (data) => (step(data) === REJECT ? REJECT : undefined);
}
