// Joins compiled statements into sequences and branches. This is the inner loop of every conversion.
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

/** The statements of each sequence, so that a macro or an included file is inlined in the sequence around it. */
const partsOf = new WeakMap<Step, PlacedStep[]>([[doNothing, []]]);

export function sequence(all: PlacedStep[]): Step {
  const placed = all.flatMap((one) => partsOf.get(one.step) ?? one);
  if (placed.length === 0) return doNothing;
  const steps = placed.map(({ step }) => step);
  const places = placed.map(({ place }) => place);
  const run: Step = (data) => {
    const outer = running;
    let current = data;
    let i = 0;
    try {
      for (; i < steps.length; i++) {
        enter(places[i] as Place);
        const result = (steps[i] as Step)(current);
        if (result === undefined) continue;
        if (result === REJECT) return REJECT;
        current = result;
      }
    } catch (error) {
      throw runError(error, places[i] as Place);
    } finally {
      running = outer;
    }
    return current === data ? undefined : current;
  };
  partsOf.set(run, placed);
  return run;
}

export function choice(branches: PlacedBranch[], otherwise: Step): Step {
  const [only] = branches;
  if (only !== undefined && branches.length === 1 && otherwise === doNothing) {
    const { test, body } = only;
    return only.when
      ? (data) => (test(data) ? body(data) : undefined)
      : (data) => (test(data) ? undefined : body(data));
  }
  return (data) => {
    for (let i = 0; i < branches.length; i++) {
      const { test, when, body, place } = branches[i] as PlacedBranch;
      try {
        enter(place);
        if (Boolean(test(data)) === when) return body(data);
      } catch (error) {
        throw runError(error, place);
      }
    }
    return otherwise(data);
  };
}

/** Runs a bind as `do` does: its changes stay, but its result does not replace the record. */
export function withoutResult(step: Step): Step {
  return step === doNothing ? step : (data) => (step(data) === REJECT ? REJECT : undefined);
}
