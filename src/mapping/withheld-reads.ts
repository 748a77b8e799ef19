// Scripts never see withheld fields, so a rule that rejects records by one would never apply. This finds such rules.
import type { CompiledCall } from '../fix/definition.ts';
import { describePlace, FixScriptError } from '../fix/errors.ts';
import { keysRead, marcRead, trace } from '../fix/flow.ts';
import type { MarcPath } from '../fix/marc/path.ts';
import type { Warn } from '../support/errors.ts';
import type { Shows } from './privacy.ts';
import type { ScriptFiles } from './script-files.ts';
import type { WithheldNames } from './withheld-names.ts';

const REFUSING = ['reject', 'error'];
/** The bundled mapping reads these local fields in case a site allows them, so a site's copy of it may do so too. */
const READ_IF_ALLOWED = ['59*', '69*'];

interface Withheld {
  /** The field or subfield, written as an entry of `allow`. */
  name: string;
  /** This is false for a field such as 561, which is withheld or not by its first indicator. */
  isAlways: boolean;
}

interface Read extends Withheld {
  call: CompiledCall;
}

interface Setting {
  shows: Shows;
  names: WithheldNames;
  files: ScriptFiles;
  warn: Warn;
  /** Whether the calls are the site's own privacy rules. If such a rule sees nothing, private data may stay public. */
  arePrivacyRules?: boolean;
}

/** Refuses a script that rejects or selects records by something withheld, and warns of one that only reads it. */
export function checkReads(calls: readonly CompiledCall[], setting: Setting): void {
  const { shows, names, files, warn, arePrivacyRules } = setting;
  const added = new Set(calls.flatMap(({ definition, values }) => (definition.name === 'marc_add' ? values[0] : [])));
  const warnings = new Map<string, string>();
  const readsOf = (call: CompiledCall): Read[] => {
    const origin = files.originOf(call.place.script.path);
    if (origin === 'bundled') return [];
    const paths = marcRead(call).filter(
      ({ tag }) => !added.has(tag) && !(origin === 'copy' && READ_IF_ALLOWED.includes(tag)),
    );
    const found = [
      ...paths.flatMap((path) => withheldIn(path, shows)),
      ...keysRead(call).flatMap((keys) => (names.covers(keys) ? { name: keys.join('.'), isAlways: true } : [])),
    ];
    const always = found.find(({ isAlways }) => isAlways);
    // The statements in a loop over a withheld field need no warnings of their own.
    if (always && !call.blocks.flat().some((outer) => warnings.has(describePlace(outer.place)))) {
      warnings.set(describePlace(call.place), always.name);
    }
    return found.map((withheld) => ({ ...withheld, call }));
  };

  const flows = trace(calls, readsOf, { throughConditions: true });
  const rule = flows.find(
    ({ call }) => REFUSING.includes(call.definition.name) && files.originOf(call.place.script.path) !== 'bundled',
  );
  const [read] = rule?.sources ?? [];
  if (read) {
    throw new FixScriptError(
      `${read.name} is withheld before this script runs, so the script cannot reject or select records by it. Give ` +
        `the condition as the source's "withdraw", which sees the whole record. If the field may be public, name it ` +
        `in "allow" and not in "withhold".`,
      read.call.place,
    );
  }
  const tests = flows.filter(({ call }) => call.definition.kind === 'condition');
  const blind = arePrivacyRules && tests.flatMap(({ sources }) => [...sources]).find(({ isAlways }) => isAlways);
  if (blind) {
    throw new FixScriptError(
      `${blind.name} is withheld before these rules run, so this one would never apply. Name the field in "allow", and ` +
        'remove it with marc_withhold() at the end of this file.',
      blind.call.place,
    );
  }
  for (const [place, name] of warnings) {
    warn('A script reads a field that is withheld, and finds nothing. "allow" would publish it', `${place}: ${name}`);
  }
}

/** Finds what is withheld by running the rules on sample fields. A wildcard or range is shown if any of it is. */
function withheldIn(path: MarcPath, shows: Shows): Withheld[] {
  const tags = tagsOf(path.tag);
  const isList = path.codes !== undefined && !/[-^]/.test(path.codes);
  const ranged = path.negated ? 'abcdefghijklmnopqrstuvwxyz' : path.listedCodes();
  return (isList ? [...path.listedCodes()] : [ranged]).flatMap((codes) => {
    const subfields = [...codes].flatMap((code) => [code, 'text']);
    // An 880 is shown only if it says which field it stands for.
    if (path.tag === '880') subfields.unshift('6', '245-01');
    const indicators = path.ind1 === undefined ? [' ', '0', '1'] : [path.ind1];
    const hidden = indicators.filter((ind1) => !tags.some((tag) => shows([tag, ind1, path.ind2 ?? ' ', ...subfields])));
    if (hidden.length === 0) return [];
    const indicator = hidden[0] === ' ' ? '' : `[${hidden[0]}]`;
    return { name: `${path.tag}${indicator}${isList ? codes : ''}`, isAlways: hidden.length === indicators.length };
  });
}

function tagsOf(tag: string): string[] {
  return tag.includes('*') ? [...'0123456789'].flatMap((digit) => tagsOf(tag.replace('*', digit))) : [tag];
}
