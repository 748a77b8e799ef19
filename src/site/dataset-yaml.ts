// Changes one dataset in the text of pressmark.yaml. The library would lay out the whole file anew, so only the lines
// of that dataset are taken from what it writes.
import { isDeepStrictEqual } from 'node:util';
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  type Pair,
  parseDocument,
  Scalar,
  type YAMLMap,
} from 'yaml';
import { UserError } from '../support/errors.ts';

export interface DatasetFields {
  name: string;
  /** Empty text takes a setting out. */
  title: string;
  description: string;
  query: string;
}

/** Without `from` it adds a dataset, and without `to` it deletes one. */
export interface DatasetChange {
  from?: string;
  to?: DatasetFields;
}

interface Lines {
  start: number;
  end: number;
  indent: number;
}

const GROUP = 'datasets';
const FIELDS = ['title', 'description', 'query'] as const;

export function withDataset(yaml: string, change: DatasetChange): string {
  // The parser does not take a lone CR for a line end, though the settings may have it.
  if (/\r(?!\n)/.test(yaml)) {
    const changed = withDataset(yaml.replace(/\r(?!\n)/g, '\n'), change);
    return yaml.includes('\n') ? changed : changed.replaceAll('\n', '\r');
  }
  const document = parse(yaml.replaceAll('\r\n', '\n'));
  const wanted = wantedValues(valuesOf(yaml), change);
  apply(document, change);
  const indent = /^[\w-]+:.*\r?\n(?:\s*#.*\r?\n|\r?\n)*( +)\w/m.exec(yaml)?.[1]?.length ?? 2;
  const layout = { indent, lineWidth: 0, doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY };
  const written = attempt(() => document.toString(layout)).replaceAll('\n', yaml.includes('\r\n') ? '\r\n' : '\n');
  // A file that is all in braces has no lines to replace.
  const result = [spliced(yaml, written, change), written].find(
    (text) => text !== undefined && isDeepStrictEqual(valuesOf(text), wanted),
  );
  return result ?? refuse();
}

function parse(yaml: string): Document {
  return parseDocument(yaml, { schema: 'failsafe' });
}

type Values = { datasets: Record<string, Record<string, unknown>> };

/** Parses YAML, or gives nothing if it is invalid. The values pass through JSON, so that an alias becomes a copy. */
function valuesOf(yaml: string): Values | undefined {
  const document = parse(yaml);
  if (document.errors.length > 0) return undefined;
  const values = JSON.parse(JSON.stringify(attempt(() => document.toJS()) || {}));
  return { ...values, datasets: values.datasets || {} };
}

function wantedValues(values: Values | undefined, { from, to }: DatasetChange): Values {
  const datasets = { ...(values ?? refuse()).datasets };
  const dataset = from === undefined ? {} : { ...datasets[from] };
  if (from !== undefined) delete datasets[from];
  if (to) {
    for (const field of FIELDS) {
      if (to[field]) dataset[field] = to[field];
      else delete dataset[field];
    }
    datasets[to.name] = dataset;
  }
  return { ...values, datasets };
}

function apply(document: Document, { from, to }: DatasetChange): void {
  if (!isMap(document.contents)) document.contents = document.createNode({});
  if (!isMap(document.get(GROUP, true))) document.set(GROUP, document.createNode({}));
  if (!to) {
    document.deleteIn([GROUP, from]);
    return;
  }
  if (from === undefined) document.setIn([GROUP, to.name], document.createNode({}));
  const { key, value: dataset } = pairAt(document, [GROUP, from ?? to.name]) ?? refuse();
  if (!isMap(dataset)) refuse();
  if (isScalar(key)) key.value = to.name;
  for (const field of FIELDS) {
    const [old, value] = [dataset.get(field, true), to[field]];
    if (!value) removeSetting(dataset, field);
    else if (!isScalar(old) || old.value !== value) {
      // The value is quoted, so that it is text to every reader of YAML.
      const scalar = Object.assign(isScalar(old) ? old : new Scalar(''), { value, type: Scalar.QUOTE_DOUBLE });
      dataset.set(field, scalar);
    }
  }
}

/** Removes a setting, and moves its comments to a neighbour. There always is one, since a dataset has a query. */
function removeSetting(dataset: YAMLMap, name: string): void {
  const at = dataset.items.findIndex(({ key }) => String(key) === name);
  if (at < 0) return;
  const [{ key }] = dataset.items.splice(at, 1) as [Pair];
  const heir = (dataset.items[at] ?? dataset.items.at(-1))?.key;
  if (!isNode(key) || !key.commentBefore || !isNode(heir)) return;
  const comments = [key.commentBefore, heir.commentBefore].filter(Boolean);
  heir.commentBefore = (at < dataset.items.length ? comments : comments.reverse()).join('\n');
}

/** Copies into `yaml` only those lines of `written` that the change affects. */
function spliced(yaml: string, written: string, { from, to }: DatasetChange): string | undefined {
  const [before, after] = [parse(yaml), parse(written)];
  const newline = yaml.includes('\r\n') ? '\r\n' : '\n';
  const replace = ({ start, end, indent }: Lines, path: string[] | undefined): string | undefined => {
    const lines = path && linesOf(written, after, path);
    if (path && !lines) return undefined;
    const margin = new RegExp(`^ {${lines?.indent ?? 0}}(?=.)`, 'gm');
    const text = lines ? written.slice(lines.start, lines.end).replace(margin, ' '.repeat(indent)) : '';
    const head = yaml.slice(0, start);
    return head + (/(^|\n)$/.test(head) ? '' : newline) + text + yaml.slice(end);
  };

  const group = before.get(GROUP, true);
  if (group === undefined) return replace({ start: yaml.length, end: yaml.length, indent: 0 }, [GROUP]);
  const whole = linesOf(yaml, before, [GROUP]);
  if (!whole) return undefined;
  if (isMap(group) && group.flow) return replace(whole, [GROUP]);
  const path = to && [GROUP, to.name];
  const last = isMap(group) ? String(group.items.at(-1)?.key) : undefined;
  const lines = linesOf(yaml, before, [GROUP, from ?? last ?? '']);
  if (from !== undefined) return lines && replace(lines, path);
  if (!lines) return replace({ start: whole.end, end: whole.end, indent: whole.indent + 2 }, path);
  // Comments that are indented under the last dataset stay with it.
  const comments = new RegExp(`^(?: {${lines.indent + 1},}#.*\\r?\\n)*`).exec(yaml.slice(lines.end))?.[0] ?? '';
  const end = lines.end + comments.length;
  return replace({ start: end, end, indent: lines.indent }, path);
}

function pairAt(document: Document, path: string[]): Pair | undefined {
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  return isMap(parent) ? parent.items.find(({ key }) => String(key) === path.at(-1)) : undefined;
}

/** The lines from a setting's name to the end of its value. Gives nothing if the name does not begin a line. */
function linesOf(yaml: string, document: Document, path: string[]): Lines | undefined {
  const pair = pairAt(document, path);
  const at = isNode(pair?.key) ? pair.key.range?.[0] : undefined;
  if (at === undefined) return undefined;
  const start = yaml.lastIndexOf('\n', at) + 1;
  if (yaml.slice(start, at).trim()) return undefined;
  const lineEnd = yaml.indexOf('\n', endOf(pair) - 1);
  return { start, end: lineEnd < 0 ? yaml.length : lineEnd + 1, indent: at - start };
}

/** Where a node's last value ends. The parser's own range for an indented group includes the comments after it. */
function endOf(node: unknown): number {
  if (isPair(node)) return Math.max(endOf(node.key), endOf(node.value));
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1));
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  return end > start ? end : 0;
}

/** Runs `work`, and explains the error that the YAML library throws when an alias has lost its anchor. */
function attempt<Result>(work: () => Result): Result {
  try {
    return work();
  } catch {
    return refuse();
  }
}

function refuse(): never {
  throw new UserError('This dataset shares settings through a YAML anchor (& and *). Change it in the file itself.');
}
