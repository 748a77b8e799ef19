// A spreadsheet takes a column of identifiers for numbers, and saves them as it shows them.

interface Damage {
  cell: string;
  /** What the spreadsheet has done, to stand before the cell in a message. */
  what: string;
}

const SCIENTIFIC = /^\d(?:[.,]\d+E\+?|E\+)\d+$/i;
const ERROR = /^#(?:#+|N\/A|(?:REF|VALUE|NUM|NULL|DIV\/0)!|NAME\?)$/;
/** This matches digits in groups of three, or of two as in India. */
const GROUPED = /^[1-9]\d{0,2}([,'’ \u00a0\u202f])(?:\d{2,3}\1)*\d{3}(?:[.,]0+)?$/;
/** Inventory numbers look like these too, so they count only in a column that has nothing but formatted numbers. */
const WITH_POINTS = /^[1-9]\d{0,2}(?:\.\d{3})+(?:,0+)?$/;
const WITH_DECIMALS = /^\d+[.,]0{1,2}$/;
/** Excel and LibreOffice keep this many digits. */
const KEPT_DIGITS = 15;
const LONG = /^[1-9]\d{15,}$/;
/** A column counts as rounded if real numbers would look so in only one table of this many. */
const ODDS = 1000;

/**
 * Finds the first sign that a spreadsheet has changed a column. One cell often cannot tell, since real numbers end in
 * zeros too.
 */
export function damageIn(column: string[]): Damage | undefined {
  const matching = (pattern: RegExp): string | undefined => column.find((cell) => pattern.test(cell));
  const areAll = (...patterns: RegExp[]): boolean => column.every((cell) => patterns.some((one) => one.test(cell)));
  const found = {
    'rounded an identifier to': matching(SCIENTIFIC) ?? roundedIn(column.filter((cell) => LONG.test(cell))),
    'grouped the digits of': matching(GROUPED) ?? (areAll(WITH_POINTS, /^\d{1,3}$/) && matching(WITH_POINTS)),
    'added decimals to': areAll(WITH_DECIMALS) && column[0],
    'replaced an identifier with': matching(ERROR),
  };
  for (const [what, cell] of Object.entries(found)) if (cell) return { cell, what };
  return undefined;
}

function roundedIn(numbers: string[]): string | undefined {
  const isCut = (cell: string): boolean => /^0+$/.test(cell.slice(KEPT_DIGITS));
  const cut = numbers.filter(isCut);
  const oddsOfCut = cut.reduce((odds, cell) => odds * 10 ** (cell.length - KEPT_DIGITS), 1);
  // Alma ends every number with the institution's code, so one without it stands out among the others.
  const endings = numbers.filter((cell) => !isCut(cell)).map((cell) => cell.slice(-4));
  const standsOut = endings.length > 1 && new Set(endings).size === 1;
  if (oddsOfCut >= ODDS && (endings.length === 0 || standsOut)) return cut[0];

  // Other programs keep the nearest floating-point number, and write it exactly or in its shortest form.
  const isFloat = (cell: string): boolean =>
    Number.isFinite(Number(cell)) && [String(Number(cell)), String(BigInt(Number(cell)))].includes(cell);
  const oddsOfFloat = numbers.reduce((odds, cell) => odds * Math.max(1, Number(cell) / 2 ** 54), 1);
  return oddsOfFloat >= ODDS && numbers.every(isFloat) ? numbers[0] : undefined;
}
