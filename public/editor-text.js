const { lang } = document.documentElement;
const number = new Intl.NumberFormat(lang).format;

const en = {
  query: 'Query',
  tabs: 'Your queries',
  newTab: 'New query',
  closeTab: 'Close this query',
  run: 'Run the query',
  stop: 'Stop',
  keys: 'Ctrl+Enter runs the query. Ctrl+Space completes a term.',
  suggestions: 'Suggestions',
  link: 'Link to this query',
  result: 'Result',
  table: 'Table',
  response: 'Response',
  download: (format) => `Download ${format}`,
  rows: (count) => `${number(count)} ${count === 1 ? 'row' : 'rows'}`,
  seconds: (count) => `in ${number(count)} s`,
  more: 'Show more rows',
  shortened: 'This is the beginning. The download has all of it.',
  yes: 'Yes',
  no: 'No',
  failed: 'The query was not answered.',
  stopped: 'The query was stopped.',
};

/** @type {typeof en} */
const nl = {
  query: 'Query',
  tabs: 'Uw query’s',
  newTab: 'Nieuwe query',
  closeTab: 'Sluit deze query',
  run: 'Voer de query uit',
  stop: 'Stop',
  keys: 'Ctrl+Enter voert de query uit. Ctrl+Spatie vult een term aan.',
  suggestions: 'Suggesties',
  link: 'Link naar deze query',
  result: 'Resultaat',
  table: 'Tabel',
  response: 'Antwoord',
  download: (format) => `Download ${format}`,
  rows: (count) => `${number(count)} ${count === 1 ? 'rij' : 'rijen'}`,
  seconds: (count) => `in ${number(count)} s`,
  more: 'Toon meer rijen',
  shortened: 'Dit is het begin. De download bevat alles.',
  yes: 'Ja',
  no: 'Nee',
  failed: 'De query is niet beantwoord.',
  stopped: 'De query is gestopt.',
};

/** The editor's text, in the page's language. */
export const t = lang === 'nl' ? nl : en;
