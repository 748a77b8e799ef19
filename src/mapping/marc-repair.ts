import { isControlField } from '../formats/marc.ts';
import type { Warn } from '../support/errors.ts';
import type { MarcField } from '../support/record.ts';

// These patterns say what the schema MARC21slim.xsd allows.
const LEADER = /^[\d ]{5}[\dA-Za-z ][\dA-Za-z][\dA-Za-z ]{3}[2 ]{2}[\d ]{5}[\dA-Za-z ]{3}(?:4500| {4})$/;
const CONTROL_TAG = /^00[1-9A-Za-z]$/;
const DATA_TAG = /^(?!00)(?:[\dA-Z]{3}|[\da-z]{3})$/;
const CODE = /^[!-?A-{}~]$/;

/** A copy of a record that fits the schema of MARC-XML. Each kind of repair is reported once. */
export function repairMarc(fields: MarcField[], warn: Warn): MarcField[] {
  let repairs: Map<string, string> | undefined;
  const note: Warn = (kind, example) => {
    repairs ??= new Map();
    if (!repairs.has(kind)) repairs.set(kind, example);
  };
  let leader: string | undefined;
  const control: MarcField[] = [];
  const data: MarcField[] = [];
  for (const field of fields) {
    const [tag] = field;
    if (tag === 'LDR' && leader === undefined) {
      leader = field[4] ?? '';
    } else if (isControlField(field) ? !CONTROL_TAG.test(tag) : !DATA_TAG.test(tag)) {
      note('a field whose tag does not fit it was left out', tag);
    } else if (isControlField(field)) {
      if (data.length > 0) note('a control field was moved before the data fields', tag);
      control.push(field);
    } else {
      const repaired = repairField(field, note);
      if (repaired.length > 3) data.push(repaired);
      else note('a field without subfields was left out', tag);
    }
  }
  const repaired = repairLeader(leader, note);
  for (const [kind, example] of repairs ?? []) warn(`To make valid MARC-XML, ${kind}`, example);
  return [['LDR', ' ', ' ', '_', repaired], ...control, ...data];
}

function repairLeader(given: string | undefined, note: Warn): string {
  // Position 09 says that the text is Unicode, as it is in XML whatever it was before.
  if (given !== undefined && LEADER.test(given)) return `${given.slice(0, 9)}a${given.slice(10)}`;
  // The two lengths are zeroed, so that the report shows a recurring fault as one example and not one for each record.
  const example = given?.replace(/^\d{5}(.{7})\d{5}/, (_, codes: string) => `00000${codes}00000`);
  note(given === undefined ? 'a leader was added' : 'a leader was repaired', example ?? '');
  const plain = (given ?? '').replace(/[^\dA-Za-z]/g, ' ');
  // If a leader has the wrong length, only its first eight positions can be trusted.
  const sure = plain.length === 24 ? plain : plain.slice(0, 8).padEnd(24);
  const type = sure.charAt(6).trim() || 'a';
  return `00000${sure.charAt(5)}${type}${sure.slice(7, 9)}a2200000${sure.slice(17, 20)}4500`;
}

function repairField(field: MarcField, note: Warn): MarcField {
  let fits = isIndicator(field[1]) && isIndicator(field[2]);
  for (let i = 3; fits && i < field.length; i += 2) fits = CODE.test(field[i] as string);
  if (fits) return field;

  const [tag, ...indicators] = field;
  const [ind1 = ' ', ind2 = ' '] = indicators.slice(0, 2).map((indicator) => {
    if (!isIndicator(indicator)) note('an indicator was made blank', `${indicator} in ${tag}`);
    return isIndicator(indicator) ? indicator : ' ';
  });
  const repaired: MarcField = [tag, ind1, ind2];
  for (let i = 3; i < field.length; i += 2) {
    if (CODE.test(field[i] as string)) repaired.push(field[i] as string, field[i + 1] ?? '');
    else note('a subfield without a valid code was left out', tag);
  }
  return repaired;
}

function isIndicator(text: string): boolean {
  return text.length === 1 && (text === ' ' || (text >= '0' && text <= '9') || (text >= 'a' && text <= 'z'));
}
