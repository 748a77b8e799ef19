import { UserError } from '../../support/errors.ts';
import type { FixContext, FunctionDefinition, Options } from '../definition.ts';
import { compileMarcPath, type Field, fieldsOf, type MarcPath } from '../marc/path.ts';
import { compilePath } from '../path.ts';
import { asText } from '../values.ts';
import { Punctuation, tidy } from './punctuation.ts';

const LOWER_CASE_A = 97;
const PLAIN_OPTIONS = ['split', 'from', 'until'];

export const marcText: FunctionDefinition = {
  kind: 'function',
  name: 'marc_text',
  arguments: ['marc_path', 'path'],
  options: {
    '*': 'As in `before_np: ". "`: what goes before those subfields if the cataloguer put no mark there; else a space.',
    split: '1 gives each subfield as a value of its own.',
    from: 'Starts at the first subfield with one of these codes.',
    until: 'Stops at the first subfield with one of these codes.',
  },
  summary:
    'Writes the text of each matching field as it should read on its own: with single spaces, and without ' +
    'non-sorting marks or final punctuation. A full stop stays after an initial, an ellipsis, or a word in the ' +
    'table that the variable `abbreviations` names. Nothing is written for an empty field.',
  example: {
    fix: "marc_text(245abnp, title, before_np: '. ') remove_field(record)",
    input: { record: [['245', '1', '0', 'a', '<<De>> atlas', 'h', '[kaart] :', 'b', 'een gids', 'n', 'Deel 2 /']] },
    result: { title: 'De atlas : een gids. Deel 2' },
  },
  prepare(context, marcPath, path) {
    const source = compileMarcPath(marcPath, context.warn);
    const target = compilePath(path);
    const punctuation = punctuationOf(context);
    const { from, until } = context.options;
    const separators = separatorsOf(context.options);
    const splits = context.flag('split');
    return (data) => {
      const fields = fieldsOf(data);
      for (let at = source.find(fields, 0); at >= 0; at = source.find(fields, at + 1)) {
        const field = fields[at] as Field;
        const start = from ? positionOf(field, from, 3) : 3;
        const end = until ? positionOf(field, until, start) : field.length;
        for (let i = start; i < end; i = splits ? i + 2 : end) {
          const joined = joinSubfields(field, i, splits ? i + 2 : end, source, separators, punctuation);
          const text = joined && punctuation.finish(joined);
          if (text) target.create(data, text);
        }
      }
      return undefined;
    };
  },
};

function joinSubfields(
  field: Field,
  start: number,
  end: number,
  source: MarcPath,
  separators: Map<string, string>,
  punctuation: Punctuation,
): string {
  let text = '';
  let previous = '';
  /** The last subfield that was left out since `previous`. */
  let skipped: string | undefined;
  for (let i = start; i < end; i += 2) {
    const code = asText(field[i]);
    if (!source.selects(code)) {
      if (text && code.charCodeAt(0) >= LOWER_CASE_A) skipped = asText(field[i + 1]);
      continue;
    }
    const part = tidy(asText(field[i + 1]));
    if (!part) continue;
    // When a subfield is left out, the punctuation before it is dropped, and the punctuation at its end is kept.
    if (skipped !== undefined) text = punctuation.withoutMark(text) + (/ ?[:;=,]$/.exec(tidy(skipped))?.[0] ?? '');
    text = text ? punctuation.join(text, previous === '3' ? ': ' : (separators.get(code) ?? ' '), part) : part;
    previous = code;
    skipped = undefined;
  }
  return text;
}

function positionOf(field: Field, codes: string, start: number): number {
  for (let i = start; i < field.length; i += 2) if (field[i] && codes.includes(asText(field[i]))) return i;
  return field.length;
}

function separatorsOf(options: Options): Map<string, string> {
  const separators = new Map<string, string>();
  for (const [name, separator = ''] of Object.entries(options)) {
    const codes = /^before_([a-z0-9]+)$/.exec(name)?.[1];
    if (!codes && !PLAIN_OPTIONS.includes(name)) {
      throw new UserError(`marc_text has no option "${name}". It has ${PLAIN_OPTIONS.join(', ')} and before_CODES.`);
    }
    for (const code of codes ?? '') separators.set(code, separator);
  }
  return separators;
}

// The many marc_text statements of a mapping share one table of abbreviations, so it is prepared only once.
const byTable = new WeakMap<object, Punctuation>();

function punctuationOf({ variables: { abbreviations }, readTable }: FixContext): Punctuation {
  const rows = abbreviations ? readTable(abbreviations) : [];
  const punctuation = byTable.get(rows) ?? new Punctuation(rows.map(([word = '']) => word));
  byTable.set(rows, punctuation);
  return punctuation;
}
