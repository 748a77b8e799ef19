import { internTag } from '../../formats/marc.ts';
import { isObject, type Value } from '../../support/record.ts';
import type { FunctionDefinition } from '../definition.ts';
import type { Field } from '../marc/path.ts';
import { asText, filtered } from '../values.ts';

export function isOriginalScript(field: Value | undefined): field is Field {
  return Array.isArray(field) && field[0] === '880';
}

/**
 * Reads from $6 the tag that a field stands for, and a key that it shares with its partner in the other script.
 * An 880 with the occurrence number 00 has no partner.
 */
export function linkageOf(field: Field): { tag: string; pair: string | undefined } | undefined {
  let at = 3;
  while (at < field.length && field[at] !== '6') at += 2;
  const parts = at < field.length && /^\W*(\w{3})(?:\W*-\W*(\d+)|$|\W)/.exec(asText(field[at + 1]));
  if (!parts) return undefined;
  const tag = field[0] === '880' ? (parts[1] as string) : asText(field[0]);
  const occurrence = Number(parts[2]);
  return { tag, pair: occurrence > 0 ? `${tag}-${occurrence}` : undefined };
}

export const marcRetag880: FunctionDefinition = {
  kind: 'function',
  name: 'marc_retag_880',
  options: { inherit: 'Subfields that a heading (1XX, 6XX, 70X-73X) takes from its partner if it lacks them.' },
  summary: 'Gives each 880 the tag that it stands for and moves it to the end, so that one rule serves both scripts.',
  example: {
    fix: 'marc_retag_880(inherit: 4)',
    input: {
      record: [
        ['100', '1', ' ', '6', '880-01', 'a', 'Tolstoĭ', '4', 'aut'],
        ['880', '1', ' ', '6', '100-01/(N', 'a', 'Толстой'],
      ],
    },
    result: {
      record: [
        ['100', '1', ' ', '6', '880-01', 'a', 'Tolstoĭ', '4', 'aut'],
        ['100', '1', ' ', '6', '100-01/(N', 'a', 'Толстой', '4', 'aut'],
      ],
    },
  },
  prepare({ options: { inherit = '' } }) {
    return (data) => {
      if (!isObject(data) || !Array.isArray(data.record) || !data.record.some(isOriginalScript)) return undefined;
      const regular = filtered(data.record, (field) => !isOriginalScript(field));
      const partners = new Map<string | undefined, Field>();
      for (const field of regular) if (Array.isArray(field)) partners.set(linkageOf(field)?.pair, field);
      for (const field of data.record) if (isOriginalScript(field)) regular.push(retagged(field, partners, inherit));
      data.record = regular;
      return undefined;
    };
  },
};

function retagged(field: Field, partners: Map<string | undefined, Field>, inherit: string): Field {
  const { tag = '880', pair } = linkageOf(field) ?? {};
  // An 880 cannot stand for the leader or a control field, so one that claims to keeps its tag.
  if (!/^(?!00)\d{3}$/.test(tag)) return field;
  const partner = pair && /^(?:[16]|7[0-3])/.test(tag) ? partners.get(pair) : undefined;
  const copy = field.with(0, internTag(tag));
  if (partner) for (const item of inherited(partner, field, inherit)) copy.push(item);
  return copy;
}

function inherited(partner: Field, field: Field, codes: string): Value[] {
  const own = new Set(field.filter((_, i) => i > 2 && i % 2 === 1));
  const subfields: Value[] = [];
  for (let i = 3; i < partner.length; i += 2) {
    const code = asText(partner[i]);
    if (code && codes.includes(code) && !own.has(code)) subfields.push(code, partner[i + 1] ?? '');
  }
  return subfields;
}
