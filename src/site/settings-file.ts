import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { didYouMean, UserError } from '../support/errors.ts';
import { type Settings, settingsSchema } from './schema.ts';

/** A parsed and checked `pressmark.yaml`, which can still say on which line a setting stands. */
export class SettingsFile {
  readonly settings: Settings;
  readonly #path: string;
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(text: string, path: string) {
    // YAML allows a lone CR as a line end, but the parser does not.
    const yaml = text.replace(/\r(?!\n)/g, '\n');
    this.#path = path;
    this.#document = parseDocument(yaml, { schema: 'failsafe', lineCounter: this.#lines, prettyErrors: false });
    const pasted = /^ *(?:[\w-]+:)?\u00a0/m.exec(yaml);
    if (pasted) {
      throw new UserError(`${this.#at(pasted.index)}: there is a no-break space, as from a web page. Type a space.`);
    }
    const fence = /^```/m.exec(yaml);
    if (fence)
      throw new UserError(`${this.#at(fence.index)}: the marks \`\`\` are not part of the settings. Remove them.`);
    const [error] = this.#document.errors;
    if (error?.code === 'DUPLICATE_KEY') {
      throw new UserError(`${this.#at(error.pos[0])}: this setting is given twice. Keep one.`);
    }
    if (error) {
      const remedy = 'Indent with spaces, and put a value in quotes if it holds ": " or begins with * or {.';
      throw new UserError(`${this.#at(error.pos[0])}: ${error.message}. ${remedy}`);
    }
    const result = settingsSchema.safeParse(this.#values());
    if (!result.success) throw new UserError(result.error.issues.map((issue) => this.#explain(issue)).join('\n'));
    this.settings = result.data;
  }

  /** `file:line` of a setting, or of the nearest group around it that is written out. */
  place(...keys: PropertyKey[]): string {
    let node: unknown = this.#document.contents;
    let offset = 0;
    for (const key of keys) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0] ?? offset;
    }
    return this.#at(offset);
  }

  /** The names in a group, in the order of the file. An object would put a name such as 1914 first. */
  namesIn(group: 'datasets'): string[] {
    const node = this.#document.get(group, true);
    const written = isMap(node) ? node.items.map(({ key }) => String(key)) : [];
    return Object.keys(this.settings[group]).sort((a, b) => written.indexOf(a) - written.indexOf(b));
  }

  #values(): unknown {
    visit(this.#document, {
      // A name with nothing after it takes its default. Quotes, as in `shoulder: ""`, give empty text.
      Scalar: (_, node) => {
        if (node.type === 'PLAIN' && !node.value) node.value = undefined;
      },
      // YAML reads `files: *.xml` as a reference to something named ".xml".
      Alias: (_, node) => {
        if (node.resolve(this.#document)) return;
        throw new UserError(`${this.#at(node.range?.[0] ?? 0)}: put "*${node.source}" in quotes.`);
      },
    });
    return this.#document.toJS() ?? {};
  }

  #at(offset: number): string {
    return `${this.#path}:${this.#lines.linePos(offset).line}`;
  }

  #explain(issue: z.core.$ZodIssue): string {
    if (issue.code !== 'unrecognized_keys') {
      return `${this.place(...issue.path)}: ${issue.path.join('.') || 'the file'} ${issue.message}.`;
    }
    const explain = (key: string): string => {
      const remedy = didYouMean(key, issue.message.split(', ')) || ` The settings here are: ${issue.message}.`;
      return `${this.place(...issue.path, key)}: there is no setting "${key}".${remedy}`;
    };
    return issue.keys.map(explain).join('\n');
  }
}
