// V8 keeps equal strings in several forms, which differ much in speed.

/**
 * Copies plain data so that each string stands alone, in one byte a character if it can. A piece of a file takes two
 * if the file has any letter beyond Latin-1, and so does all text that the piece is later joined to.
 */
export function compact<Data extends string | string[][]>(data: Data): Data {
  return JSON.parse(JSON.stringify(data));
}

/** Gives V8's shared copy of a string, which is compared and looked up by its address and not by its characters. */
export function intern(text: string): string {
  const copy = compact(text);
  // V8 shares short strings that it parses from JSON, and object keys unless they are numbers, as most MARC tags are.
  return copy.length <= 10 ? copy : (Object.keys({ __proto__: null, [copy]: 0 })[0] as string);
}
