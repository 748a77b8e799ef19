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
    // marcjs gives a control field as [tag, value], and a data field without subfields as [tag, indicators]. The tag
    // tells them apart: 010 to 999 are data fields.
    const isControl = subfields.length === 0 && !/^(0[1-9]|[1-9]\d)\d$/.test(tag);
    return isControl ? [tag, ' ', ' ', '_', second] : [tag, second[0] ?? ' ', second[1] ?? ' ', ...subfields];
  });
  return marcRecord([['LDR', ' ', ' ', '_', leader], ...converted]);
}
