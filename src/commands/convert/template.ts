import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import type * as LiquidJs from 'liquidjs';
import { messageOf, UserError } from '../../support/errors.ts';
import type { DataRecord, Value } from '../../support/record.ts';
import { escapeXml, type Serialiser } from '../../support/serialiser.ts';
import { marcTexts, textOf } from './flat.ts';

const MARKUP_NAME = /\.(?:x?html?|xml|svg|kml|rss|atom|rdf)(?:\.|$)/i;
const SECTIONS = ['before', 'between', 'after'];
const MAX_MS_PER_RECORD = 10_000;
/** Limits the characters and list items that Liquid's filters and ranges may make for one record. */
const MAX_MADE_PER_RECORD = 100_000_000;

export interface TemplateFile {
  path: string;
  text: string;
}

/** Writes each record by a Liquid template, whose sections `before`, `between` and `after` frame the records. */
export function templateWriter({ path, text }: TemplateFile): Serialiser<DataRecord> {
  // Few runs need Liquid, so it is loaded here, with `require` because a step is created synchronously.
  const library: typeof LiquidJs = createRequire(import.meta.url)('liquidjs');
  const liquid = engineFor(library, path);
  const sections = new Map<string, LiquidJs.Template[]>();
  for (const name of SECTIONS) liquid.registerTag(name, sectionTag(library, sections));

  const placed = <Result>(action: () => Result): Result => {
    try {
      return action();
    } catch (error) {
      if (!library.LiquidError.is(error)) throw new UserError(`${path}: ${messageOf(error)}`);
      const [line, column] = error.token.getPosition();
      const problem = error.message.replace(/(?:, file:.*)?, line:\d+, col:\d+$/s, '');
      throw new UserError(`${error.token.file ?? path}, line ${line}, column ${column}: ${problem}`);
    }
  };
  const body = placed(() => liquid.parse(text, path));
  // Absent sections are filled in now, so that an included file cannot define one later.
  for (const name of SECTIONS) if (!sections.has(name)) sections.set(name, []);
  const render = (templates: LiquidJs.Template[] = [], record: DataRecord = {}): string =>
    // The record is copied because Liquid's `increment` tag writes to the object that it is given.
    placed(() => liquid.renderSync(templates, { ...record }));
  return {
    head: render(sections.get('before')),
    separator: render(sections.get('between')),
    tail: render(sections.get('after')),
    write: (record) => render(body, record),
  };
}

function engineFor({ Liquid, toValue }: typeof LiquidJs, path: string): LiquidJs.Liquid {
  // Liquid itself would run the items of a list together.
  const plain = (value: unknown): string => textOf(toValue(value) as Value);
  const escaped = (value: unknown): string => escapeXml(plain(value)).replaceAll("'", '&#39;');
  const liquid = new Liquid({
    root: dirname(path),
    cache: true,
    strictFilters: true,
    outputEscape: MARKUP_NAME.test(basename(path)) ? escaped : plain,
    renderLimit: MAX_MS_PER_RECORD,
    memoryLimit: MAX_MADE_PER_RECORD,
  });
  // These filters bypass the automatic escaping, so that text is not escaped twice.
  for (const name of ['escape', 'xml_escape']) liquid.registerFilter(name, { raw: true, handler: escaped });
  const paths = new Map<string, ReturnType<typeof marcTexts>>();
  liquid.registerFilter('marc', (fields: Value, marcPath: unknown) => {
    if (typeof marcPath !== 'string') throw new UserError("write the MARC path in quotes, as in record | marc: '245a'");
    const find = paths.get(marcPath) ?? marcTexts(marcPath);
    paths.set(marcPath, find);
    return find({ record: fields });
  });
  return liquid;
}

/** Makes a tag that writes nothing where it stands, and puts its content in `sections`. */
function sectionTag({ Tag, TypeGuards }: typeof LiquidJs, sections: Map<string, LiquidJs.Template[]>) {
  // The line breaks that follow a section's own tags are layout, and would be written with every record.
  const dropLineBreak = ([next]: LiquidJs.TopLevelToken[]): void => {
    if (!TypeGuards.isHTMLToken(next)) return;
    next.trimLeft = Math.max(next.trimLeft, /^[ \t]*\r?\n/.exec(next.getText())?.[0].length ?? 0);
  };
  return class extends Tag {
    constructor(
      token: LiquidJs.TagToken,
      rest: LiquidJs.TopLevelToken[],
      liquid: LiquidJs.Liquid,
      parser: LiquidJs.Parser,
    ) {
      super(token, rest, liquid);
      if (sections.has(token.name)) throw new Error(`${token.getText()} may stand once, and only in the main template`);
      const templates: LiquidJs.Template[] = [];
      sections.set(token.name, templates);
      dropLineBreak(rest);
      for (let next = rest.shift(); next; next = rest.shift()) {
        if (TypeGuards.isTagToken(next) && next.name === `end${token.name}`) {
          dropLineBreak(rest);
          return;
        }
        templates.push(parser.parseToken(next, rest));
      }
      throw new Error(`${token.getText()} has no {% end${token.name} %}`);
    }

    render(): void {}
  };
}
