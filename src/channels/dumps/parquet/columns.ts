// The columns of a Parquet file, which follow from the site's models.
import { modelsOf } from '../../../catalogue/models.ts';
import type { Setup } from '../../../catalogue/setup.ts';
import { isPublic, type ModelField, roleOf, type Shape } from '../../../model/model.ts';
import { rowsOf } from '../../../model/record-view.ts';
import { XSD } from '../../../rdf/terms.ts';
import { getOrAdd } from '../../../support/cache.ts';

/** A type as DuckDB's `from_json` takes it: a name, a list of one type, or the members of a struct. */
export type Type = string | [Type] | { [member: string]: Type };

export interface Column {
  name: string;
  isList: boolean;
  /** A link has a `uri` and a `label`, and an entity a `uri` and columns of its own. Any other kind is a type of SQL. */
  kind: 'link' | Columns | Scalar;
}

/** Columns by the name of their field. */
export type Columns = Map<string, Column>;

type Scalar = 'VARCHAR' | (typeof SCALARS)[keyof typeof SCALARS];

const SCALARS = {
  gYear: 'INTEGER',
  integer: 'BIGINT',
  decimal: 'DOUBLE',
  double: 'DOUBLE',
  float: 'DOUBLE',
  boolean: 'BOOLEAN',
  date: 'DATE',
  dateTime: 'TIMESTAMPTZ',
} as const;
const SCALAR_OF_DATATYPE = new Map(Object.entries(SCALARS).map(([name, type]) => [XSD + name, type]));

const LINK = { uri: 'VARCHAR', label: 'VARCHAR' };
const FIRST = { id: 'VARCHAR', sourceName: 'VARCHAR', datasets: ['VARCHAR'], datestamp: 'TIMESTAMPTZ' } satisfies Type;
const LAST = { roles: [{ role: 'VARCHAR', ...LINK }] } satisfies Type;
/** Entities that lie deeper are given as links, since a shape may contain itself and a type may not. */
const MAX_DEPTH = 2;

/** Gives the columns for the fields of all models, so that every dataset of a site has the same ones. */
export function columnsOf(setup: Setup): Columns {
  const shapes = modelsOf(setup).map(({ shapes }) => shapes[0]);
  return columnsOfShapes(shapes, Object.keys({ ...FIRST, ...LAST }), 0);
}

export function rowType(columns: Columns): Type {
  return { ...FIRST, ...membersOf(columns), ...LAST };
}

function columnsOfShapes(shapes: Shape[], reserved: string[], depth: number): Columns {
  const namesakes = new Map<string, ModelField[]>();
  const lists = new Set<string>();
  for (const shape of shapes) {
    for (const field of shape.fields) {
      if (!isPublic(field) || (depth === 0 && roleOf(field))) continue;
      // Triples do not tell fields with one property apart. The first that can have a value gets those of them all.
      const sharing = (rowsOf(shape).get(field.iri) ?? []).filter(isPublic);
      const gets = (misfit: string): boolean => sharing.find(({ valueKind }) => valueKind !== misfit) === field;
      if (!gets('text') && !gets('link')) continue;
      getOrAdd(namesakes, field.name, () => []).push(field);
      if (field.repeatable || sharing.some((other) => other !== field && overlap(field, other))) lists.add(field.name);
    }
  }
  // SQL ignores the case of a column's name.
  const taken = new Set(reserved.map((name) => name.toLowerCase()));
  const columns: Columns = new Map();
  for (const [fieldName, fields] of namesakes) {
    let name = fieldName;
    while (taken.has(name.toLowerCase())) name += '_';
    taken.add(name.toLowerCase());
    columns.set(fieldName, { name, isList: lists.has(fieldName), kind: kindOf(fields, depth) });
  }
  return columns;
}

/** Whether one value could belong to either of two fields. */
function overlap(a: ModelField, b: ModelField): boolean {
  return ['text', 'link'].some((misfit) => a.valueKind !== misfit && b.valueKind !== misfit);
}

/** Finds the narrowest kind that holds the values of all fields of one name. */
function kindOf(fields: ModelField[], depth: number): Column['kind'] {
  const shapes = fields.flatMap(({ shape }) => shape ?? []);
  if (shapes.length === fields.length && depth < MAX_DEPTH) return columnsOfShapes(shapes, ['uri'], depth + 1);
  if (fields.some(({ valueKind }) => valueKind !== 'text')) return 'link';
  const [first, ...others] = fields.map(({ datatype }) => SCALAR_OF_DATATYPE.get(datatype ?? ''));
  return first && others.every((other) => other === first) ? first : 'VARCHAR';
}

function membersOf(columns: Columns): Record<string, Type> {
  const members = [...columns.values()].map(({ name, isList, kind }): [string, Type] => {
    const type = kind === 'link' ? LINK : typeof kind === 'string' ? kind : { uri: 'VARCHAR', ...membersOf(kind) };
    return [name, isList ? [type] : type];
  });
  return Object.fromEntries(members);
}
