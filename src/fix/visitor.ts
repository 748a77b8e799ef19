import { isObject, type Value } from '../support/record.ts';
import { REJECT, type Step } from './definition.ts';
import { asText, getKey, setKey } from './values.ts';

/** Shows a value to the statements of `do visitor`, then everything in it, and gives back its new key and value. */
export function visit(
  key: string | number,
  value: Value,
  body: Step,
  countRound: () => void,
): { key: string; value: Value } | typeof REJECT {
  countRound();
  const slot = Array.isArray(value) ? 'array' : isObject(value) ? 'hash' : 'scalar';
  const shown = { key, [slot]: value };
  const result = body(shown) ?? shown;
  if (result === REJECT) return REJECT;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      const item = visit(i, value[i] as Value, body, countRound);
      if (item === REJECT) return REJECT;
      value[i] = item.value;
    }
  } else if (isObject(value)) {
    for (const name of Object.keys(value)) {
      const item = visit(name, getKey(value, name) ?? null, body, countRound);
      if (item === REJECT) return REJECT;
      if (item.key !== name) delete value[name];
      setKey(value, item.key, item.value);
    }
  }
  const after = isObject(result) ? result : {};
  return { key: asText(after.key), value: after[slot] ?? null };
}
