// Turns a record into a row of a Parquet file.
import type { BlockEntry } from '../../../catalogue/blocks.ts';
import { type Catalogue, namesIn } from '../../../catalogue/catalogue.ts';
import { modelNamed } from '../../../catalogue/models.ts';
import type { ModelField, Shape } from '../../../model/model.ts';
import { roleOf } from '../../../model/model.ts';
import { plainTexts, RecordView } from '../../../model/record-view.ts';
import { RDFS_LABEL, type Term, type Triple, withReferences } from '../../../rdf/terms.ts';
import type { Column, Columns } from './columns.ts';

type Row = Record<string, unknown>;

const ZONE = /(Z|[+-]\d\d:\d\d)$/;

/** Gives a record's values by column. Numbers and dates stay text, which DuckDB converts to the column's type. */
export function rowOf(catalogue: Catalogue, columns: Columns, entry: BlockEntry): Row {
  const view = new RecordView(labelledTriples(catalogue, entry));
  const roles: Row[] = [];

  const linkOf = (field: ModelField, term: Term): Row => {
    const [label] = plainTexts(field.iri, term, view);
    return typeof term === 'string' ? { uri: term, label: label === term ? undefined : label } : { label };
  };
  const cellOf = (field: ModelField, { kind }: Column, term: Term): unknown => {
    if (kind === 'link') return linkOf(field, term);
    if (typeof term === 'string') return fill({ uri: term }, term, field.shape as Shape, kind as Columns);
    return kind === 'INTEGER' || kind === 'DATE' ? term.text.replace(ZONE, '') : term.text;
  };
  const fill = (row: Row, subject: string, shape: Shape, within: Columns): Row => {
    for (const [field, terms] of view.fields(subject, shape)) {
      const role = within === columns && roleOf(field);
      if (role) {
        for (const term of terms) roles.push({ role, ...linkOf(field, term) });
        continue;
      }
      const column = within.get(field.name) as Column;
      // An entity cannot be text, but a reference to a record that is not published may leave some.
      const fitting = typeof column.kind === 'string' ? terms : terms.filter((term) => typeof term === 'string');
      const cells = fitting.map((term) => cellOf(field, column, term));
      row[column.name] = column.isList ? cells : cells[0];
    }
    return row;
  };

  const { iri, source, datasets, changedAt } = entry;
  const row: Row = { id: iri, sourceName: source, datasets: namesIn(datasets), datestamp: changedAt };
  fill(row, iri, modelNamed(catalogue.setup(), source).shapes[0], columns);
  if (roles.length > 0) row.roles = roles;
  return row;
}

/** Gives a record's triples, with the labels of the other records that it links to. */
function labelledTriples(catalogue: Catalogue, entry: BlockEntry): Triple[] {
  const { triples, references } = catalogue.description(entry);
  const labels: Triple[] = [];
  const linked = withReferences(entry.iri, triples, references, (localId) => {
    const other = catalogue.findLive(entry.shoulder, localId, entry.hasFormerIds === 1);
    if (other?.label && other.id !== entry.id) labels.push([other.iri, RDFS_LABEL, { text: other.label }]);
    return other?.iri;
  });
  return linked.concat(labels);
}
