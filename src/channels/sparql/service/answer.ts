// Checks whether another endpoint's answer is whole. Comunica would take a part of one for all of it.
import { SaxesParser } from 'saxes';
import { RESULT_FORMATS } from '../query.ts';

const QUOTED_BYTES = 300;

export function mediaTypeOf({ headers }: Response): string {
  return headers.get('Content-Type')?.split(';')[0]?.trim().toLowerCase() ?? '';
}

/** Throws if the response's status or headers report a failure. */
export function checkResponse(response: Response, body: Buffer): void {
  const { status, headers } = response;
  if (status !== 200) {
    const text = mediaTypeOf(response) === 'text/plain' ? body.toString('utf8', 0, QUOTED_BYTES) : '';
    const words = text.replace(/\s+/g, ' ').trim();
    throw new Error(`it answered with status ${status}${words && `: ${words}`}`);
  }
  // Virtuoso reports a cut-off answer only in these headers.
  if (headers.has('X-SPARQL-MaxRows') || headers.get('X-SQL-State') === 'S1TAT') {
    throw new Error('it cut its answer short');
  }
}

/** Says what SPARQL results in JSON or XML contain. Returns nothing if they break off, as after a time-out. */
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
