import { UserError } from '../../support/errors.ts';
import type { Value } from '../../support/record.ts';
import type { FunctionDefinition } from '../definition.ts';
import { type Field, fieldsOf, subfieldTexts } from '../marc/path.ts';
import { compilePath } from '../path.ts';
import { asText, sliceText } from '../values.ts';
import { MAP_OPTIONS, writer } from './marc-read.ts';

const OCCURRENCE = '\\d{2,3}-\\d{2,3}|[\\d*.]{2,3}|\\*';
const SYNTAX = new RegExp(
  `^([012*.][\\d*.]{2}[A-Z@*.])(?:\\[(${OCCURRENCE})\\]|/(${OCCURRENCE}))?([$\\w]*)(?:/(?=-?\\d)(\\d*)(-\\d*)?)?$`,
);

export const picaMap: FunctionDefinition = {
  kind: 'function',
  name: 'pica_map',
  arguments: ['pica_path', 'path'],
  options: MAP_OPTIONS,
  summary:
    'As `marc_map`, for PICA+. A path is a tag, then any of: an occurrence (`[01]`, `/01`, `[0*]`, `[01-09]`; without one, all), subfield codes, and positions in each subfield (`/0-3`, `/2-`).',
  example: {
    fix: "pica_map('036E[01]al', series.$append, join: ' ; ') remove_field(record)",
    input: {
      record: [
        ['036E', '', 'a', 'Forum'],
        ['036E', '01', 'a', 'Berichte', 'l', '22'],
      ],
    },
    result: { series: ['Berichte ; 22'] },
  },
  prepare(context, picaPath, path) {
    const [, tag, bracketed, occurrence = bracketed, listed = '', from, to] = SYNTAX.exec(picaPath.trim()) ?? [];
    const start = Number(from || 0);
    const end = from === undefined || to === '-' ? undefined : Number(to?.slice(1) ?? start) + 1;
    if (tag === undefined || (end !== undefined && end <= start)) {
      throw new UserError(`"${picaPath}" is not a PICA path. Write one like 021Aad, 036E[01]a or 002@0/0-1.`);
    }
    const tags = wildcard(tag);
    const hasOccurrence = occurrenceTest(occurrence);
    const codes = listed.replaceAll('$', '');
    const groups = context.flag('pluck') && codes ? [...codes] : [codes];
    const { value } = context.options;
    const read = (field: Field): Value[] => {
      const texts = groups.flatMap((group) => subfieldTexts(field, (code) => !group || group.includes(code), 2));
      const parts = from === undefined ? texts : texts.map((text) => sliceText(text, start, end)).filter(Boolean);
      return value && parts.length > 0 ? [value] : parts;
    };
    const matches = (field: Value): field is Field =>
      Array.isArray(field) && tags.test(asText(field[0])) && hasOccurrence(asText(field[1]) || '00');
    return writer(context, compilePath(path), (data) =>
      fieldsOf(data)
        .filter(matches)
        .map(read)
        .filter((values) => values.length > 0),
    );
  },
};

function occurrenceTest(wanted = '*'): (occurrence: string) => boolean {
  if (wanted === '*') return () => true;
  if (/[*.]/.test(wanted)) {
    const pattern = wildcard(wanted);
    return (occurrence) => pattern.test(occurrence);
  }
  const [first = 0, last = first] = wanted.split('-').map(Number);
  return (occurrence) => Number(occurrence) >= first && Number(occurrence) <= last;
}

function wildcard(text: string): RegExp {
  return new RegExp(`^${text.replaceAll('*', '.')}$`);
}
