import isbn3 from 'isbn3';
import { allOfKind } from '../definition.ts';
import { changeText, compilePath } from '../path.ts';

export const identifierFunctions = allOfKind('function', [
  {
    name: 'isbn13',
    arguments: ['path'],
    summary: 'Writes an ISBN with 13 digits, hyphens and a fresh check digit. Other text is left alone.',
    example: { fix: 'isbn13(isbn)', input: { isbn: '0596002815' }, result: { isbn: '978-0-596-00281-7' } },
    prepare: (_, path) => changeText(path, (text) => readIsbn(text)?.long),
  },
  {
    name: 'isbn10',
    arguments: ['path'],
    summary: 'Writes an ISBN with 10 digits, hyphens and a fresh check digit. One that starts with 979 becomes empty.',
    example: { fix: 'isbn10(isbn)', input: { isbn: '9780596002817' }, result: { isbn: '0-596-00281-5' } },
    prepare: (_, path) =>
      changeText(path, (text) => {
        const isbn = readIsbn(text);
        return isbn && (isbn.short ?? '');
      }),
  },
  {
    name: 'isbn_versions',
    arguments: ['path'],
    summary: 'Replaces a valid ISBN with the list of all its spellings.',
    example: {
      fix: 'isbn_versions(isbn)',
      input: { isbn: '0596002815 (pbk.)' },
      result: { isbn: ['0-596-00281-5', '0596002815', '978-0-596-00281-7', '9780596002817'] },
    },
    prepare: (_, path) =>
      changeText(path, (text) => {
        const isbn = readIsbn(text.replace(/\s.*/, ''));
        if (!isbn?.checks) return undefined;
        return [isbn.short, isbn.long].flatMap((form) => (form ? [form, form.replaceAll('-', '')] : []));
      }),
  },
  {
    name: 'issn',
    arguments: ['path'],
    summary: 'Writes an ISSN with its hyphen. One with a wrong check digit becomes null, and other text is left alone.',
    example: { fix: 'issn(issn)', input: { issn: '00280836' }, result: { issn: '0028-0836' } },
    prepare: (_, path) => changeText(path, readIssn),
  },
  {
    name: 'uuid',
    arguments: ['path'],
    summary: 'Writes a random UUID. It differs on every run, so it is no lasting identifier for a record.',
    example: {
      fix: "uuid(id) replace_all(id, '[0-9a-f]', x)",
      input: {},
      result: { id: 'xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx' },
    },
    prepare(_, path) {
      const target = compilePath(path);
      return (data) => target.createWith(data, randomUuid);
    },
  },
]);

/** Makes a UUID without `crypto.randomUUID`, which browsers have only over HTTPS. */
function randomUuid(): string {
  const digits = crypto.getRandomValues(new Uint8Array(36));
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (kind, at: number) => {
    const random = digits[at] as number;
    return (kind === 'x' ? random & 15 : 8 + (random & 3)).toString(16);
  });
}

interface Isbn {
  /** The ten-digit form, with hyphens. An ISBN that starts with 979 has none. */
  short: string | undefined;
  long: string;
  checks: boolean;
}

/** Reads an ISBN of a registered range, whatever its check digit and whatever words are around it. */
export function readIsbn(text: string): Isbn | undefined {
  const digits = text.toUpperCase().replace(/[^0-9X]/g, '');
  if (!/^(?:97[89])?[0-9]{9}[0-9X]$/.test(digits)) return undefined;
  const stem = (digits.length === 10 ? '978' : '') + digits.slice(0, -1);
  const sum = [...stem].reduce((total, digit, i) => total + Number(digit) * (i % 2 === 0 ? 1 : 3), 0);
  const isbn = isbn3.parse(`${stem}${(10 - (sum % 10)) % 10}`);
  if (isbn === null) return undefined;
  return { short: isbn.isbn10h, long: isbn.isbn13h, checks: digits === isbn.isbn13 || digits === isbn.isbn10 };
}

/** Gives an ISSN with its hyphen, null if its check digit is wrong, and undefined if the text is no ISSN. */
export function readIssn(text: string): string | null | undefined {
  const digits = text.toUpperCase().replace(/[^0-9X]/g, '');
  if (!/^[0-9]{7}[0-9X]$/.test(digits)) return undefined;
  const sum = [...digits].reduce((total, digit, i) => total + (digit === 'X' ? 10 : Number(digit)) * (8 - i), 0);
  return sum % 11 === 0 ? `${digits.slice(0, 4)}-${digits.slice(4)}` : null;
}
