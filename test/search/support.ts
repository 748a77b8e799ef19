import { book, field } from '../support/records.ts';

/** A record for the bundled mapping. A negative year is one before the common era. */
export function item(id, title, { year, language = 'eng', isMap, creator, subjects = [], more = [] } = {}) {
  const date = year === undefined ? 'nuuuu' : year < 0 ? 'b    ' : `s${String(year).padStart(4, '0')}`;
  const fixed = `<controlfield tag="008">${`000101${date}    ne`.padEnd(35)}${language} d</controlfield>`;
  const fields = [
    year < 0 ? field('046', { a: 's', b: String(-year) }) : '',
    creator ? field('100', typeof creator === 'string' ? { a: creator } : creator) : '',
    ...subjects.map((subject) => field('650', { a: subject })),
  ];
  const record = book(String(id), title, ...fields, ...more).replace('<datafield', `${fixed}<datafield`);
  return isMap ? record.replace('nam', 'nem') : record;
}

export const pathWith = (path, parameters) => `${path}?${new URLSearchParams(parameters)}`;

export async function jsonAt(web, path, parameters) {
  const response = await web.get(parameters ? pathWith(path, parameters) : path, 'application/json');
  if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
  return response.json();
}

/** A record's own number, under the default shoulder. */
export const numberOf = ({ id }) => id.split('/b1').at(-1);
export const numbersOf = ({ items }) => items.map(numberOf).join(' ');
