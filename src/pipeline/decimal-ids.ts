// A program that takes identifiers for numbers saves 12 as 12.0, which would get a second ARK. But some collections
// really are numbered 1.0, 1.1 and 2.0.
import type { Catalogue } from '../catalogue/catalogue.ts';
import type { Table } from '../formats/reader.ts';
import { foldName } from '../support/csv-reader.ts';
import { UserError } from '../support/errors.ts';

const WITH_ZERO_DECIMALS = /^(\d+)[.,]00?$/;

/** Refuses an identifier such as 12.0, unless its column or the site's register shows that decimals are in use. */
export class DecimalIds {
  readonly #connect: (() => Catalogue) | undefined;
  readonly #shoulder: string;
  #catalogue: Catalogue | undefined;
  #siteHasDecimals: boolean | undefined;

  /** `data` is the folder of the site's catalogue, if there is one. Only then is the catalogue's code loaded. */
  static async open(data: string | undefined, shoulder: string): Promise<DecimalIds> {
    if (data === undefined) return new DecimalIds(undefined, shoulder);
    const { Catalogue } = await import('../catalogue/catalogue.ts');
    return new DecimalIds(() => new Catalogue(data), shoulder);
  }

  private constructor(connect: (() => Catalogue) | undefined, shoulder: string) {
    this.#connect = connect;
    this.#shoulder = shoulder;
  }

  /** Throws if a row's identifier has been given decimals. */
  check(id: string, column: string, table: Table): void {
    const whole = WITH_ZERO_DECIMALS.exec(id)?.[1];
    if (whole === undefined || this.#has(id)) return;
    const problem = `a program has added decimals to the identifier in column "${column}", making it ${id}`;
    const remedy = 'Take the column from the original again, and keep it as text';
    if (this.#has(whole)) throw new UserError(`${problem}, and the site has ${whole}. ${remedy}`);
    if (table.decimalColumns.map(foldName).includes(foldName(column)) || this.#hasDecimals()) return;
    throw new UserError(`${problem}. ${remedy}. If it really is ${id}, put an apostrophe before the first such one`);
  }

  /** Closes the catalogue, which is opened again when it is next needed. */
  close(): void {
    this.#catalogue?.close();
    this.#catalogue = undefined;
  }

  #has(id: string): boolean {
    return this.#open()?.findLocal(this.#shoulder, id) !== undefined;
  }

  #hasDecimals(): boolean {
    this.#siteHasDecimals ??= !!this.#open()?.hasDecimalIds(this.#shoulder);
    return this.#siteHasDecimals;
  }

  #open(): Catalogue | undefined {
    this.#catalogue ??= this.#connect?.();
    return this.#catalogue;
  }
}
