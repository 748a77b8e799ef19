// Finds the reason in a store's error. It goes by the error's form, since an error may be a store's first answer.

/** QLever fails in the middle of an answer by adding this mark, a line of apology, and then the reason. */
const BROKEN_OFF = '\n !!!!>># ';

/** Gives the reason in plain text, in JSON (`exception` is QLever's), or in Virtuoso's page. */
export function reasonIn(headers: Headers, body: string): string {
  const type = headers.get('Content-Type') ?? '';
  if (type.startsWith('text/plain')) return body;
  if (!type.includes('json')) return /<xmp>(.*?)<\/xmp>/s.exec(body.slice(0, 2 ** 16))?.[1] ?? '';
  try {
    const { exception, message } = JSON.parse(body);
    return [exception, message].find((text) => typeof text === 'string') ?? '';
  } catch {
    return '';
  }
}

/** Gives the reason at the end of an answer that began well, if there is one. */
export function reasonAfter(body: string): string | undefined {
  const mark = body.lastIndexOf(BROKEN_OFF);
  return mark < 0 ? undefined : body.slice(body.indexOf('\n', mark + 1) + 1);
}

/** Whether an error is a store's time limit. QLever gives 429 for that, and GraphDB and Fuseki give 503. */
export function isTimeLimit(status: number, reason: string): boolean {
  return [200, 429, 503].includes(status) && /(operation|query) timed out|evaluation took too long/i.test(reason);
}
