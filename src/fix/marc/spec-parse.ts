// The syntax of MARCspec: https://marcspec.github.io/MARCspec/marc-spec.html
import { UserError } from '../../support/errors.ts';

/** Positions count from 0, and `#` is the last. */
export type Range = [from: number | '#', to: number | '#'];

/** The conditions are met when each group has at least one true comparison. */
export type Conditions = Comparison[][];

export interface Comparison {
  left: Spec | string;
  operator: string;
  right: Spec | string;
}

interface SubfieldSpec {
  code: string;
  index?: Range;
  characters?: Range;
  conditions: Conditions;
}

export interface Spec {
  tag: string;
  index?: Range;
  characters?: Range;
  indicator?: number;
  subfields: SubfieldSpec[];
  conditions: Conditions;
}

const RANGE = '(?:\\d+|#)(?:-(?:\\d+|#))?';
const CONDITIONS = '((?:\\{(?:\\\\.|[^{}\\\\])+\\})*)';
const FIELD = new RegExp(`^([a-z0-9.]{3}|[A-Z0-9.]{3})(?:\\[(${RANGE})\\])?(?:\\^([12])|/(${RANGE}))?${CONDITIONS}`);
const SUBFIELD = new RegExp(
  `\\$(?:([0-9a-z])-([0-9a-z])|([!-?[-{}-~]))(?:\\[(${RANGE})\\])?(?:/(${RANGE}))?${CONDITIONS}`,
  'y',
);
const COMPARISON = /^(?:((?:[\\$].|[^!=~?\\$])*)(!=|!~|[=~!?]))?(.+)$/;

export function parseMarcSpec(text: string): Spec {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      `"${text}" is not a MARCspec: ${error.message}. Write one like 245$a, 008/35-37 or 650[0]$a{$2=\\fast}.`,
    );
  }
}

function parse(text: string): Spec {
  if (/\s/.test(text)) throw new UserError('a space must be written as \\s');
  const field = FIELD.exec(text);
  if (field === null) throw new UserError('it must start with a tag of three characters');
  const [head, tag = '', index, indicator, characters, conditions = ''] = field;
  const spec: Spec = {
    tag,
    index: range(index),
    characters: range(characters),
    indicator: indicator ? Number(indicator) : undefined,
    subfields: [],
    conditions: parseConditions(conditions, tag, indicator ? `^${indicator}` : '', characters),
  };
  for (let offset = head.length; offset < text.length; ) {
    SUBFIELD.lastIndex = offset;
    const subfield = indicator || characters ? null : SUBFIELD.exec(text);
    if (subfield === null) throw new UserError(`"${text.slice(offset)}" is not understood`);
    offset = SUBFIELD.lastIndex;
    const [, from, to, single = '', repeats, positions, tests = ''] = subfield;
    for (let unit = (from ?? single).charCodeAt(0); unit <= (to ?? single).charCodeAt(0); unit++) {
      const code = String.fromCharCode(unit);
      const own = `$${code}${repeats ? `[${repeats}]` : ''}`;
      spec.subfields.push({
        code,
        index: range(repeats),
        characters: range(positions),
        conditions: parseConditions(tests, tag, own, positions),
      });
    }
    if (from && to && to < from) throw new UserError(`the range ${from}-${to} runs backwards`);
  }
  return spec;
}

function range(text: string | undefined): Range | undefined {
  if (text === undefined) return undefined;
  const [from = 0, to = from] = text.split('-').map((end) => (end === '#' ? end : Number(end)));
  if (from !== '#' && to !== '#' && to < from) throw new UserError(`the range ${text} runs backwards`);
  return [from, to];
}

/** A side of a comparison may lack its tag, or be absent. The field or subfield being tested then fills the gap. */
function parseConditions(text: string, tag: string, part: string, characters: string | undefined): Conditions {
  const side = (written: string): Spec | string => {
    if (written.startsWith('\\')) return written.slice(1).replaceAll('\\s', ' ');
    if (written === '') return parse(tag + part + (characters ? `/${characters}` : ''));
    if (written.startsWith('/')) return parse(tag + part + written);
    if (written.startsWith('[')) return parse(tag + part.replace(/\[.*/, '') + written);
    return parse(/^[$^]/.test(written) ? tag + written : written);
  };
  return [...text.matchAll(/\{((?:\\.|[^{}\\])+)\}/g)].map(([, group = '']) =>
    group.split(/(?<!\\)\|/).map((written) => {
      const [, left = '', operator = '?', right] = COMPARISON.exec(written) ?? [];
      if (right === undefined) throw new UserError(`the condition {${group}} is incomplete`);
      return { left: side(left), operator, right: side(right) };
    }),
  );
}
