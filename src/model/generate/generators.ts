import { contextOf, vocabularyOf } from '../../rdf/syntaxes.ts';
import type { Model } from '../model.ts';
import { descriptionPage } from './description.tsx';
import { shaclOf } from './shacl.ts';
import { xmlSchemaOf } from './xml-schema.ts';

/** The documents that can be generated from a model, by their names for `pressmark model --to`. */
export const GENERATORS = {
  shacl: (model) => shaclOf(model),
  xsd: xmlSchemaOf,
  context: contextDocument,
  html: descriptionPage,
} satisfies Record<string, (model: Model) => string>;

function contextDocument({ fields }: Model): string {
  const terms = Object.entries(contextOf(vocabularyOf(fields)));
  const lines = terms.map(([name, term]) => `    ${JSON.stringify(name)}: ${JSON.stringify(term)}`);
  return `{\n  "@context": {\n${lines.join(',\n')}\n  }\n}\n`;
}
