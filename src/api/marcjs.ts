import { marcRecord } from '../formats/marc.ts';
import type { DataRecord, MarcField } from '../support/record.ts';

/** A record of the `marcjs` package. Its fields are `['001', '7']` or `['245', '10', 'a', 'Atlas']`. */
export interface MarcjsRecord {
  leader: string;
  fields: string[][];
}

export function isMarcjs(record: unknown): record is MarcjsRecord {
  const { leader, fields } = (record ?? {}) as Partial<MarcjsRecord>;
  return typeof leader === 'string' && Array.isArray(fields) && fields.every(Array.isArray);
}

export function fromMarcjs({ leader, fields }: MarcjsRecord): DataRecord {
  const converted = fields.map(([tag = '', second = '', ...subfields]): MarcField => {
    // A data field without subfields has two items too, so only its tag tells it from a control field.
    const isControl = subfields.length === 0 && !/^(0[1-9]|[1-9]\d)\d$/.test(tag);
    return isControl ? [tag, ' ', ' ', '_', second] : [tag, second[0] ?? ' ', second[1] ?? ' ', ...subfields];
  });
  return marcRecord([['LDR', ' ', ' ', '_', leader], ...converted]);
}
