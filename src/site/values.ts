// The kinds of value that settings have.
import { z } from 'zod';
import { isIri } from '../rdf/iri.ts';
import { ENV_REFERENCE, isRemoteAddress } from './secrets.ts';

// Every YAML value arrives as text, so that a NAAN keeps its leading zeros.
export const text = z.string({ error: 'must be one piece of text, not a list or a group of settings' });
export const flag = z.stringbool({ error: 'must be true or false' });
export const list = z.union([text.transform((one) => [one]), z.array(text)], {
  error: 'must be a name or a list of names',
});

export function number(least: number, most: number, unit: string, form: RegExp = /^\d+(\.\d\d?)?$/): z.ZodType<number> {
  const error = `must be a number of ${unit} from ${least} to ${most}, in digits alone`;
  // The form is checked first. In much of the world 1.000 means a thousand, and it must not be read as 1.
  return z.string({ error }).regex(form, error).transform(Number).pipe(z.number().min(least, error).max(most, error));
}

export function count(least: number, most: number, unit: string): z.ZodType<number> {
  return number(least, most, unit, /^\d+$/);
}

function isWebAddress(value: string): boolean {
  return /^https?:\/\//.test(value) && isIri(value) && URL.canParse(value);
}

export const webAddress = text.refine(isWebAddress, 'must be a web address, such as https://example.org/');

export const baseAddress = text
  .refine(
    (value) => isWebAddress(value) && !/[?#]|\/ark:/i.test(value),
    'must be a web address without a query or "ark:", such as https://data.example.org',
  )
  .transform((value) => value.replace(/\/+$/, ''));

export function template(...names: string[]): z.ZodString {
  const placeholder = new RegExp(`\\{(${names.join('|')})\\}`, 'g');
  const isTemplate = (value: string): boolean =>
    /^https?:\/\/[^/?#{]+[/?#].*\{/.test(value) && URL.canParse(value) && !value.replace(placeholder, '').includes('{');
  const wanted = names.map((name) => `{${name}}`).join(' or ');
  return text.refine(isTemplate, `must be a web address with ${wanted} after the host name`);
}

export function group<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? Object.keys(shape).join(', ') : 'must hold settings, indented below it',
  });
}

export const secret = text.regex(
  ENV_REFERENCE,
  'must be env:NAME, naming the environment variable that holds the secret',
);

export const remote = text.refine(
  (value) => ENV_REFERENCE.test(value) || isRemoteAddress(value),
  'must be a web address without a password in it, or env:NAME',
);

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const PERIOD = /^([1-9]\d{0,4}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)$/;

/** A time such as 15m, which is turned into seconds. */
export const period = text.regex(PERIOD, 'must be a time such as 15m, 6h or 1d').transform((value) => {
  const [, amount, unit = ''] = PERIOD.exec(value) ?? [];
  return Number(amount) * SECONDS[unit[0] as keyof typeof SECONDS];
});

/** A group of items by name. The names are restricted, because they appear in addresses, file names and OAI-PMH sets. */
export function named<Item extends z.ZodType>(what: string, item: Item): z.ZodRecord<z.ZodString, Item> {
  return z.record(text.regex(/^[A-Za-z0-9][\w-]{0,63}$/), item, {
    error: (issue) =>
      issue.code === 'invalid_key'
        ? `cannot name a ${what}; use up to 64 letters, digits, _ and -`
        : `must hold the names of ${what}s, indented below it`,
  });
}
