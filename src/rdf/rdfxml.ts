import { UserError } from '../support/errors.ts';
import { escapeXml, type Serialiser } from '../support/serialiser.ts';
import { PREFIXES, prefixedName } from './prefixes.ts';
import { isBlank, type Resource, type Term, type Triple } from './terms.ts';

const NAMESPACES = [...PREFIXES].map(([prefix, namespace]) => `\n  xmlns:${prefix}="${namespace}"`).join('');
// Three letters of Latin-1 are not allowed in an XML name.
const FINAL_NAME = /(?!.*[ªµº])[\p{L}_][\p{L}\d_.-]{0,255}$/u;

export const rdfxml: Serialiser<Triple[]> = {
  head: `<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF${NAMESPACES}>\n`,
  separator: '',
  tail: '</rdf:RDF>\n',
  write(triples: Triple[]): string {
    let text = '';
    let open: Resource | undefined;
    for (const [subject, predicate, object] of triples) {
      if (subject !== open) text += `${text && '</rdf:Description>\n'}<rdf:Description ${naming('about', subject)}>\n`;
      open = subject;
      text += `  ${property(predicate, object)}\n`;
    }
    return text && `${text}</rdf:Description>\n`;
  },
};

function naming(attribute: 'about' | 'resource', resource: Resource): string {
  // A label may begin with a digit, and an XML name may not.
  return isBlank(resource) ? `rdf:nodeID="n${resource.slice(2)}"` : `rdf:${attribute}="${escapeXml(resource)}"`;
}

function property(predicate: string, object: Term): string {
  const [name, declaration] = elementFor(predicate);
  const start = `<${name}${declaration}`;
  if (typeof object === 'string') return `${start} ${naming('resource', object)}/>`;
  const language = object.language ? ` xml:lang="${object.language}"` : '';
  const datatype = object.datatype ? ` rdf:datatype="${escapeXml(object.datatype)}"` : '';
  return `${start}${language}${datatype}>${escapeXml(object.text)}</${name}>`;
}

function elementFor(predicate: string): [name: string, declaration: string] {
  const known = prefixedName(predicate);
  if (known) return [known, ''];
  const local = FINAL_NAME.exec(predicate);
  if (!local) {
    throw new UserError(`RDF/XML cannot write the property <${predicate}>, which does not end in a name. Use Turtle.`);
  }
  return [`p:${local[0]}`, ` xmlns:p="${escapeXml(predicate.slice(0, local.index))}"`];
}
