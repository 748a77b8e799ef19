import { jsonld, ntriples, SYNTAXES, turtle } from '../../rdf/syntaxes.ts';
import type { Triple } from '../../rdf/terms.ts';
import { serialiseAll } from '../../support/serialiser.ts';
import type { Offer } from '../http/negotiate.ts';

export interface FragmentFormat extends Offer {
  write(data: Triple[], controls: Triple[], graph: string): string;
}

/** The formats with named graphs come first, since in the others a client cannot tell the controls from the data. */
export const FRAGMENT_FORMATS: FragmentFormat[] = [
  {
    name: 'trig',
    mediaType: 'application/trig',
    write: (data, controls, graph) => `${serialiseAll(turtle, [data])}\n<${graph}> {${turtle.write(controls)}}\n`,
  },
  {
    name: 'nquads',
    mediaType: 'application/n-quads',
    extension: 'nq',
    write: (data, controls, graph) =>
      ntriples.write(data) + ntriples.write(controls).replace(/\.\n/g, () => `<${graph}> .\n`),
  },
  {
    ...SYNTAXES.jsonld,
    name: 'jsonld',
    write(data: Triple[], controls: Triple[], graph: string): string {
      const { head, separator, tail, write } = jsonld(new Map());
      const metadata = `{"@id":"${graph}","@graph":[\n${write(controls)}\n]}`;
      return head + [write(data), metadata].filter(Boolean).join(separator) + tail;
    },
  },
  { ...SYNTAXES.turtle, name: 'turtle', write: (data, controls) => serialiseAll(turtle, [data, controls]) },
  { ...SYNTAXES.ntriples, name: 'ntriples', write: (data, controls) => serialiseAll(ntriples, [data, controls]) },
];
