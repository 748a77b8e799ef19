// Some rules reject by a withheld field in a way that reading the script cannot show, as through a plugin. Those
// scripts are also tried on the whole record, so that a record which was meant to be rejected is not published.
import type { Fix } from '../fix/compile.ts';
import type { CompiledCall } from '../fix/definition.ts';
import { marcFields } from '../formats/marc.ts';
import { UserError } from '../support/errors.ts';
import type { DataRecord } from '../support/record.ts';
import { type Privacy, rejects } from './privacy.ts';

/** Fails a record that the scripts accept only because they do not see what is withheld. */
export class RejectedWhenWhole extends UserError {
  constructor() {
    super(
      'the scripts would reject it, or fail on it, if they saw its withheld fields. Give the condition as the ' +
        `source's "withdraw", which sees the whole record. If the field may be public, name it in "allow" and not in ` +
        '"withhold"',
    );
  }
}

/** Decides which records must be tried whole, and tries them. */
export class UnseenRules {
  readonly #privacy: Privacy;
  readonly #silentScripts: (format: unknown) => Fix;
  readonly #scriptsMayReject: boolean;
  readonly #isInScripts: boolean;
  readonly #isInPrivacyRules: boolean;

  /** `silentScripts` gives the scripts for a record's `_format`, compiled to give no messages. */
  constructor(privacy: Privacy, scripts: CompiledCall[][], silentScripts: (format: unknown) => Fix) {
    this.#privacy = privacy;
    this.#silentScripts = silentScripts;
    this.#scriptsMayReject = privacy.mayReject(scripts.flat());
    this.#isInScripts = scripts.some((calls) => privacy.hasUnseenRule(calls));
    this.#isInPrivacyRules = privacy.hasUnseenRule(privacy.ownCalls);
  }

  mayApplyTo(record: DataRecord): boolean {
    if (!this.#scriptsMayReject && !this.#isInPrivacyRules) return false;
    if (marcFields(record)) return this.#isInScripts || this.#isInPrivacyRules;
    if (!this.#scriptsMayReject || this.#privacy.names.isEmpty) return false;
    // A withheld field that is nested can be read with its parent, without being named.
    return this.#isInScripts || Object.values(record).some((value) => typeof value === 'object');
  }

  /** Throws if a rule rejects a source record, which is given as JSON. */
  check(json: string): void {
    const record = JSON.parse(json) as DataRecord;
    const isRejected =
      (this.#isInPrivacyRules && marcFields(record) && this.#privacy.ownRulesReject(JSON.parse(json))) ||
      (this.#scriptsMayReject && rejects(this.#silentScripts(record._format), record));
    if (isRejected) throw new RejectedWhenWhole();
  }
}
