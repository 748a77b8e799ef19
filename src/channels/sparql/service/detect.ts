const NAME = String.raw`\w\u00b7-\uffff`;
/** Matches comments, IRIs, strings and names, where the word is no keyword, and captures it anywhere else. */
const TOKEN = new RegExp(
  [
    String.raw`#[^\n\r]*`,
    String.raw`<[^<>"{}|\s]*>`,
    String.raw`("""|'''|"|')(?:\\.|[^\\])*?\1`,
    `[?$][${NAME}]+`,
    String.raw`@[\w-]+`,
    String.raw`(?:[a-z_\u00c0-\uffff][${NAME}.-]*)?:(?:[${NAME}.:%-]|\\.)*`,
    '(SERVICE)',
  ].join('|'),
  'gis',
);

/** Whether a query has the keyword SERVICE. It spares all other queries the loading of a parser. */
export function hasService(text: string): boolean {
  if (!/SERVICE/i.test(text)) return false;
  for (const [, , keyword] of text.matchAll(TOKEN)) if (keyword) return true;
  return false;
}
