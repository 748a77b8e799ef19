// The syntax of MARCspec: https://marcspec.github.io/MARCspec/marc-spec.html
import { UserError } from '../../support/errors.ts';
import type { Value } from '../../support/record.ts';
import { compilePattern } from '../perl/pattern.ts';
import { asText, characters, compareText, sliceText } from '../values.ts';
import { type Field, fieldsOf, subfieldTexts } from './path.ts';

/** Positions count from 0, and `#` is the last. */
type Range = [from: number | '#', to: number | '#'];

/** The conditions are met when each group has at least one true comparison. */
type Conditions = Comparison[][];

interface Comparison {
  left: Spec | string;
  operator: string;
  right: Spec | string;
}

/** What narrows a field or a subfield: which repeats, which characters, and on what conditions. */
interface Selection {
  index?: Range;
  characters?: Range;
  conditions: Conditions;
}

export interface Spec extends Selection {
  tag: string;
  indicator?: number;
  subfields: (Selection & { code: string })[];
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

/** Parses conditions. A side that lacks its tag, or is absent, means the field or subfield being tested. */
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

interface SpecOptions {
  pluck?: boolean;
  invert?: boolean;
}

type FieldTest = (field: Field, record: readonly Value[]) => boolean;
type FieldReader = (field: Field, record: readonly Value[]) => string[];

/** A function that gives the chosen texts of each field that has any. */
export function compileMarcSpec(text: string, options: SpecOptions = {}): (data: Value) => string[][] {
  const spec = parseMarcSpec(text);
  const choose = fieldChooser(spec);
  const passes = compileConditions(spec.conditions);
  const read = fieldReader(spec, options);
  return (data) => {
    const record = fieldsOf(data);
    return choose(record)
      .map((field) => (passes(field, record) ? read(field, record) : []))
      .filter((texts) => texts.length > 0);
  };
}

function tagTest({ tag }: Spec): (field: Value) => field is Field {
  const pattern = tag.includes('.') ? new RegExp(`^${tag}$`) : undefined;
  return (field): field is Field =>
    Array.isArray(field) && (pattern ? pattern.test(asText(field[0])) : field[0] === tag);
}

function fieldChooser(spec: Spec): (record: readonly Value[]) => Field[] {
  const hasTag = tagTest(spec);
  const { index } = spec;
  return (record) => {
    const fields = record.filter(hasTag);
    if (index === undefined) return fields;
    // Under a tag with a wildcard, each tag's repeats are counted apart, as in Catmandu.
    return fields.filter((field) => {
      const repeats = spec.tag.includes('.') ? fields.filter((other) => other[0] === field[0]) : fields;
      return repeats.slice(...bounds(index, repeats.length)).includes(field);
    });
  };
}

function fieldReader(spec: Spec, { pluck, invert }: SpecOptions): FieldReader {
  const { indicator } = spec;
  if (indicator !== undefined) return (field) => (typeof field[indicator] === 'string' ? [field[indicator]] : []);
  if (spec.subfields.length === 0)
    return (field) => subfieldTexts(field, () => true).flatMap((text) => cut(text, spec.characters, false));
  const ordered = pluck ? spec.subfields : spec.subfields.toSorted((a, b) => compareText(a.code, b.code));
  const named = new Set(ordered.map(({ code }) => code));
  const firstWhole = ordered.find(
    ({ index, characters, conditions }) => !index && !characters && conditions.length === 0,
  );
  const readers = ordered.map((subfield): FieldReader => {
    const inverts = Boolean(invert) && subfield.conditions.length === 0;
    if (inverts && !subfield.index && !subfield.characters) {
      return (field) => (subfield === firstWhole ? subfieldTexts(field, (code) => !named.has(code)) : []);
    }
    const passes = compileConditions(subfield.conditions);
    return (field, record) => {
      let texts = subfieldTexts(field, (code) => code === subfield.code);
      if (texts.length === 0 || !passes(field, record)) return [];
      if (subfield.index) {
        const [start, end] = bounds(subfield.index, texts.length);
        texts = inverts && !subfield.characters ? texts.toSpliced(start, end - start) : texts.slice(start, end);
      }
      return texts.flatMap((text) => cut(text, subfield.characters, inverts));
    };
  });
  return (field, record) => readers.flatMap((read) => read(field, record));
}

/** The start and end, as `slice` takes them. `#-2` is the last three. */
function bounds([from, to]: Range, size: number): [number, number] {
  if (from === '#') return [Math.max(size - 1 - (to === '#' ? 0 : to), 0), size];
  return [from, to === '#' ? Math.max(size, from) : to + 1];
}

function cut(text: string, range: Range | undefined, inverts: boolean): string[] {
  if (range === undefined) return [text];
  const size = characters(text).length;
  const [start, end] = bounds(range, size);
  if (inverts) return [sliceText(text, 0, start) + sliceText(text, end)];
  return start > size ? [] : [sliceText(text, start, end)];
}

function compileConditions(conditions: Conditions): FieldTest {
  const groups = conditions.map((group) => group.map(compileComparison));
  return (field, record) => groups.every((group) => group.some((passes) => passes(field, record)));
}

function compileComparison({ left, operator, right }: Comparison): FieldTest {
  const [lefts, rights] = [sideReader(left), sideReader(right)];
  if (operator === '?' || operator === '!')
    return (field, record) => rights(field, record).length > 0 === (operator === '?');
  // Catmandu reads the text after ~ as a pattern.
  const pattern = operator.endsWith('~') && typeof right === 'string' ? compilePattern(right) : undefined;
  const agrees = (a: string, b: string): boolean =>
    operator.endsWith('=') ? a === b : (pattern?.test(a) ?? a.includes(b));
  return (field, record) => {
    const [texts, others] = [lefts(field, record), rights(field, record)];
    return texts.length > 0 && texts.some((a) => others.some((b) => agrees(a, b))) !== operator.startsWith('!');
  };
}

/** Makes the reader for a side of a comparison. With the tested field's tag and no index, it reads just that field. */
function sideReader(side: Spec | string): FieldReader {
  if (typeof side === 'string') {
    const text = side.replace(/\\([${}!=~?|])/g, '$1');
    return () => [text];
  }
  const [hasTag, choose, read] = [tagTest(side), fieldChooser(side), fieldReader(side, {})];
  return (field, record) =>
    (!side.index && hasTag(field) ? [field] : choose(record)).flatMap((each) => read(each, record));
}
