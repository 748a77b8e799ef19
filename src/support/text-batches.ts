/** Divides texts into runs of up to `most` characters, for one request each. A longer text is a run by itself. */
export function* textBatches(texts: string[], most: number): Generator<string[]> {
  let [run, length]: [string[], number] = [[], 0];
  for (const text of texts) {
    if (length > 0 && length + text.length > most) {
      yield run;
      [run, length] = [[], 0];
    }
    run.push(text);
    length += text.length;
  }
  if (length > 0) yield run;
}
