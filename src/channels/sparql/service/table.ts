import { quote } from '../../../support/serialiser.ts';
import { blankNodeNamed } from '../terms.ts';

/** Terms as SPARQL's TSV format writes them. An unbound variable is the empty string. */
export type TsvRow = string[];

export interface Table {
  variables: string[];
  rows: TsvRow[];
}

export function readTsv(tsv: string): Table {
  const [head = '', ...lines] = tsv.split('\n').slice(0, -1);
  const variables = head ? head.split('\t').map((name) => name.slice(1)) : [];
  return { variables, rows: lines.map((line) => (head ? line.split('\t') : [])) };
}

export function isBlankCell(cell: string): boolean {
  return cell.startsWith('_:');
}

export function variableList(variables: string[]): string {
  return variables.map((name) => `?${name}`).join(' ');
}

/** Writes a VALUES clause. The table must have no blank nodes. */
export function valuesClause({ variables, rows }: Table): string {
  const lines = rows.map((row) => `(${row.map((cell) => cell || 'UNDEF').join(' ')})`);
  return `VALUES (${variableList(variables)}) { ${lines.join(' ')} }`;
}

/** Writes a group whose solutions are the rows of the table. With `blankPrefix`, the engine has IRIs for blank nodes. */
export function groupOf(table: Table, blankPrefix?: string): string {
  if (blankPrefix) {
    const rows = table.rows.map((row) =>
      row.map((cell) => (isBlankCell(cell) ? `<${blankPrefix}${cell.slice(2)}>` : cell)),
    );
    // This is not a subquery, because Virtuoso would then drop the rows that have an unbound variable.
    return `{ ${valuesClause({ ...table, rows })} }`;
  }
  // In OPTIONAL, Oxigraph would go through bare VALUES once for each row. A subquery gets a hash join.
  if (!table.rows.some((row) => row.some(isBlankCell))) return `{ SELECT * { ${valuesClause(table)} } }`;
  // VALUES cannot contain a blank node, so each column becomes two: one for labels, and one for other terms.
  const split = valuesClause({
    variables: table.variables.flatMap((_, i) => [`pressmark_label${i}`, `pressmark_term${i}`]),
    rows: table.rows.map((row) => row.flatMap((cell) => (isBlankCell(cell) ? [quote(cell.slice(2)), ''] : ['', cell]))),
  });
  const columns = table.variables.map(
    (name, i) => `(COALESCE(${blankNodeNamed(`?pressmark_label${i}`)}, ?pressmark_term${i}) AS ?${name})`,
  );
  return `{ SELECT ${columns.join(' ')} { ${split} } }`;
}
