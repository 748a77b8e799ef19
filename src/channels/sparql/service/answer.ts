// Whether another endpoint's answer is whole. Comunica would take a part of one for all of it.
import { SaxesParser } from 'saxes';
import { RESULT_FORMATS } from '../query.ts';

const QUOTED_BYTES = 300;

export function mediaTypeOf({ headers }: Response): string {
  return headers.get('Content-Type')?.split(';')[0]?.trim().toLowerCase() ?? '';
}

/** Throws if its status or its headers tell of a failure. */
export function checkResponse(response: Response, body: Buffer): void {
  const { status, headers } = response;
  if (status !== 200) {
    const text = mediaTypeOf(response) === 'text/plain' ? body.toString('utf8', 0, QUOTED_BYTES) : '';
    const words = text.replace(/\s+/g, ' ').trim();
    throw new Error(`it answered with status ${status}${words && `: ${words}`}`);
  }
  // Virtuoso says so in a header only.
  if (headers.has('X-SPARQL-MaxRows') || headers.get('X-SQL-State') === 'S1TAT') {
    throw new Error('it cut its answer short');
  }
}

/** What SPARQL results in JSON or XML hold. Nothing if they break off, as when an endpoint runs out of time. */
export function kindOfResults(body: Buffer, type: string): 'results' | 'boolean' | undefined {
  try {
    const text = new TextDecoder().decode(body);
    if (type === RESULT_FORMATS.json) {
      const { results, boolean } = JSON.parse(text);
      return Array.isArray(results?.bindings) ? 'results' : typeof boolean === 'boolean' ? 'boolean' : undefined;
    }
    let kind: 'results' | 'boolean' | undefined;
    const parser = new SaxesParser({ xmlns: true });
    parser.on('opentag', ({ local }) => {
      if (local === 'results' || local === 'boolean') kind = local;
    });
    parser.write(text).close();
    return kind;
  } catch {
    return undefined;
  }
}
