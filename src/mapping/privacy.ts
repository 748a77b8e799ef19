import { allowsJust, isFieldList, listOf } from '../fix/cataloguing/privacy.ts';
import { compileScripts, type Fix, type FixFiles, type FixOptions, type Script } from '../fix/compile.ts';
import type { CompiledCall } from '../fix/definition.ts';
import { marcRead, trace } from '../fix/flow.ts';
import { compileMarcPath, type Field, type MarcPath } from '../fix/marc/path.ts';
import { marcFields } from '../formats/marc.ts';
import { UserError } from '../support/errors.ts';
import type { DataRecord, MarcField } from '../support/record.ts';
import type { ScriptFiles } from './script-files.ts';
import type { MappingSettings } from './settings.ts';
import { WithheldNames } from './withheld-names.ts';

const RULES = 'marc-public.fix';
/** Where FOLIO and Koha say that a record is suppressed. */
const SUPPRESSION_FLAGS = ['999[f,f]t', '942n'];
const IS_SET = /^\s*(?:1|yes|true)\s*$/i;

/** Whether a field would be left for the scripts to see. */
export type Shows = (field: Field) => boolean;

/** Decides which of a source's records are suppressed, and what is withheld from the others. */
export class Privacy {
  /** The rules and settings that these decisions depend on, from which the privacy hash is made. */
  readonly inputs: unknown[] = [];
  /** Whether the decisions also depend on a plugin or a store, whose content is not among the `inputs`. */
  usesExtensions = false;
  readonly names: WithheldNames;
  /** The statements of the site's own rules. */
  readonly ownCalls: CompiledCall[] = [];
  readonly #bundled: Fix;
  readonly #own: Fix | undefined;
  readonly #withdraw: Fix | undefined;
  readonly #flags: MarcPath[];
  /** An entry of `withhold` that means nothing in MARC. */
  readonly #notMarc: string | undefined;
  #isProbing = false;

  constructor(settings: MappingSettings, files: ScriptFiles, options: FixOptions) {
    const { allow = '', withhold: given = '' } = settings.variables;
    const withhold = [...(settings.withhold ?? []), given].filter((entry) => entry.trim());
    this.names = new WithheldNames(withhold);
    this.#notMarc = withhold.find((entry) => !isFieldList(entry));
    const variables = { allow, withhold: withhold.filter(isFieldList).join(',') };

    // Our rules get no plugins and no files of the site's, so that nothing but `allow` can weaken them.
    const bundled = files.readOriginal(RULES);
    this.#bundled = compileScripts([bundled], { variables });
    this.#flags = SUPPRESSION_FLAGS.map((text) => compileMarcPath(text)).filter((flag) => !allowsJust(allow, flag));
    this.inputs.push(bundled.text, SUPPRESSION_FLAGS, IS_SET.source, listOf(allow).sort(), withhold.sort());

    const noting: FixFiles = {
      list: (pattern, from) => files.list(pattern, from),
      read: (name, from) => {
        const file = files.read(name, from);
        this.inputs.push(file.text);
        return file;
      },
    };
    const compile = (script: Script, more: FixOptions = {}): Fix => {
      this.inputs.push(script.text);
      const onCall = (call: CompiledCall): void => {
        this.inputs.push(call.values, call.options);
        const { definition } = call;
        if (options.plugins?.includes(definition) || definition.arguments?.includes('store'))
          this.usesExtensions = true;
        options.onCall?.(call);
        more.onCall?.(call);
      };
      const all = { ...settings.variables, ...variables };
      return compileScripts([script], { ...options, ...more, variables: all, files: noting, onCall });
    };
    const { withdraw } = settings;
    this.#withdraw = withdraw && compile({ ...withdraw, text: `${withdraw.text}\nor reject()` });
    const own = files.readCopy(RULES);
    this.#own =
      own &&
      compile(own, {
        onCall: (call) => this.ownCalls.push(call),
        warn: (kind, example) => this.#isProbing || options.warn?.(kind, example),
      });
  }

  isSuppressed(record: DataRecord, fields: MarcField[]): boolean {
    for (const flag of this.#flags) {
      for (let i = flag.find(fields, 0); i >= 0; i = flag.find(fields, i + 1)) {
        if (flag.subfields(fields[i] as Field).some((value) => IS_SET.test(String(value)))) return true;
      }
    }
    return Boolean(this.#withdraw?.run(record));
  }

  /** Changes the record that it is given. Null means that the site's rules rejected it. */
  publicView(record: DataRecord): DataRecord | null {
    if (!marcFields(record)) return this.names.removeFrom(record);
    if (this.#notMarc !== undefined) {
      throw new UserError(
        `"${this.#notMarc}" cannot be withheld from MARC. Name a tag or its subfields, as in 500 or 852h`,
      );
    }
    // The site's rules come second, so they can only take more away.
    const view = this.#bundled.run(record);
    return view && this.#own ? this.#own.run(view) : view;
  }

  readonly showsToOwnRules: Shows = (field) => leaves(this.#bundled, field);

  readonly showsToScripts: Shows = (field) => {
    if (!this.showsToOwnRules(field)) return false;
    this.#isProbing = true;
    try {
      return !this.#own || leaves(this.#own, field);
    } catch {
      // A site's rules may throw on this one-field test record. That does not mean that they withhold the field.
      return true;
    } finally {
      this.#isProbing = false;
    }
  };
}

function leaves(rules: Fix, field: Field): boolean {
  const view = rules.run({ record: [[...field]] });
  return view === null || (marcFields(view) ?? []).some((left) => left[0] === field[0] && left.length > 3);
}

/** A MARC record needs these fields. They are public in any case, as the record's type and in its ARK. */
const ALWAYS_SHOWN = ['LDR', '001'];

/** The MARC paths whose text the scripts put into the model's internal fields. */
export function marcOfInternalFields(calls: readonly CompiledCall[], internal: string[]): string[] {
  if (internal.length === 0) return [];
  const paths = trace(calls, marcRead, { throughConditions: false })
    .filter(({ writes }) => writes.flat().some((key) => internal.includes(key)))
    .flatMap(({ sources }) => [...sources]);
  return [...new Set(paths.filter(({ tag }) => !ALWAYS_SHOWN.includes(tag)).map(textOfPath))].sort();
}

function textOfPath({ tag, ind1 = '', ind2 = '', codes = '' }: MarcPath): string {
  return `${tag}[${ind1},${ind2}]${codes}`;
}
