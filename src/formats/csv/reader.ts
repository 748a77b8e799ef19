import { UserError, type Warn } from '../../support/errors.ts';
import type { DataRecord } from '../../support/record.ts';
import { type RawRecord, type Reader, type ReadOptions, textOf } from '../reader.ts';
import { isEvident, layoutOf, objectionTo } from './layout.ts';
import { type Content, CsvSplitter } from './split.ts';

const SEPARATORS = new Map(Object.entries({ tab: '\t', '\\t': '\t', comma: ',', semicolon: ';' }));

export const csvReader = tableReader('CSV');
export const tsvReader = tableReader('TSV', '\t');

function tableReader(title: string, own?: string): Reader {
  return {
    title,
    recognises(head: Buffer): boolean {
      const layout = layoutOf(head);
      return layout !== undefined && (own ?? layout.separator) === layout.separator && isEvident(layout);
    },
    splitter(head: Buffer, { separator = own, encoding }: ReadOptions = {}): CsvSplitter {
      const sign = separator && (SEPARATORS.get(separator.toLowerCase()) ?? separator);
      if (sign !== undefined && !/^[^"\r\n]$/.test(sign)) {
        throw new UserError(`the separator must be one character, or "tab", and not ${JSON.stringify(sign)}.`);
      }
      const layout = layoutOf(head, sign);
      if (!layout) throw new UserError('there is no row of headings in its first 64 kB.');
      const objection = objectionTo(layout);
      if (objection) throw new UserError(`${objection}.`);
      const other = layout.header.cells.length === 1 && /[,;\t|]/.exec(layout.header.cells[0] as string)?.[0];
      if (other) {
        const remedy = 'Name it with --separator, or the setting "separator"';
        throw new UserError(`its separator seems to be ${JSON.stringify(other)}. ${remedy}.`);
      }
      return new CsvSplitter(layout, encoding);
    },
    parse(raw: RawRecord, warn: Warn): DataRecord {
      const { record, warnings }: Content = JSON.parse(textOf(raw));
      for (const [kind, example] of warnings) warn(kind, example);
      return record;
    },
    identify: () => undefined,
  };
}
