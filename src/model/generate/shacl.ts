import { turtleTerm } from '../../rdf/syntaxes.ts';
import { PREFIXES, prefixedName, RDF_TYPE } from '../../rdf/terms.ts';
import { quote } from '../../support/serialiser.ts';
import { type Constraint, isAlwaysThere, type Model, type ModelField, type Shape } from '../model.ts';
import { rowsOf } from '../record-view.ts';
import { termOf } from '../values.ts';

const NODE_KINDS = { text: 'sh:Literal', link: 'sh:IRI', 'link or text': 'sh:IRIOrLiteral', entity: 'sh:IRI' };

/** The model as SHACL shapes, in Turtle. `wanted` may leave out optional properties that some data does not use. */
export function shaclOf(model: Model, wanted: (property: string) => boolean = () => true): string {
  const prefixes = new Map([...PREFIXES, ['sh', 'http://www.w3.org/ns/shacl#']]);
  prefixes.set('', `urn:pressmark:model:${encodeURIComponent(model.name)}#`);
  const shapes = model.shapes.map((shape) => nodeShape(shape, shape === model.shapes[0], wanted));
  const head = [...prefixes].map(([prefix, namespace]) => `@prefix ${prefix}: <${namespace}> .\n`).join('');
  return `# Made by "pressmark model" from the model table.\n${head}\n${shapes.join('\n')}`;
}

/** Gives the SHACL targets that find this model's records: their class, or else the properties that they have. */
function targetsOf({ fields }: Shape): string[] {
  const open = fields.filter(({ internal }) => !internal);
  const ownClass = open.find(({ iri, fixed }) => iri === RDF_TYPE && typeof fixed === 'string')?.fixed;
  if (ownClass) return [`sh:targetClass ${turtleTerm(ownClass)}`];
  // Linked resources have these properties too, so they do not show that a subject is a record.
  const telling = open.filter(({ iri }) => !/^(rdfs:label|owl:sameAs|rdf:type)$/.test(prefixedName(iri) ?? ''));
  const nested = new Set(open.flatMap(({ shape }) => shape?.fields.map(({ iri }) => iri) ?? []));
  const properties = new Set(telling.map(({ iri }) => iri).filter((iri) => !nested.has(iri)));
  return [...properties].map((iri) => `sh:targetSubjectsOf ${turtleTerm(iri)}`);
}

function nodeShape(shape: Shape, isRoot: boolean, wanted: (property: string) => boolean): string {
  const properties = [...rowsOf(shape)]
    .filter(([iri, rows]) => wanted(iri) || rows.some(isAlwaysThere))
    .flatMap(([iri, rows]) => rulesOf(rows).map((rules) => `sh:property [ sh:path ${turtleTerm(iri)} ; ${rules} ]`));
  const lines = ['a sh:NodeShape', `rdfs:label ${quote(shape.label)}`, ...(isRoot ? targetsOf(shape) : [])];
  return `:${shape.id}\n  ${[...lines, ...properties].join(' ;\n  ')} .\n`;
}

/** The rules for one property, which several rows may fill. */
function rulesOf(rows: ModelField[]): string[] {
  const fixed = rows.flatMap((row) => (row.fixed === undefined ? [] : `sh:hasValue ${turtleTerm(row.fixed)}`));
  const open = rows.filter((row) => row.fixed === undefined);
  const [first] = open;
  if (!first) return fixed;
  const rules = [`sh:name ${quote(first.label)}`];
  if (open.some(isAlwaysThere)) rules.push('sh:minCount 1');
  if (open.every(({ repeatable }) => !repeatable)) rules.push(`sh:maxCount ${rows.length}`);
  const choices = [...open.map(valueRules), ...fixed.map((rule) => rule.replace(/^\S+ (.*)/s, 'sh:in ( $1 )'))];
  rules.push(rows.length === 1 ? valueRules(first) : `sh:or ( ${choices.map((each) => `[ ${each} ]`).join(' ')} )`);
  return [...fixed, rules.join(' ; ')];
}

function valueRules(field: ModelField): string {
  const { valueKind, shape, datatype, constraint } = field;
  const rules = [`sh:nodeKind ${NODE_KINDS[valueKind]}`];
  if (shape) rules.push(`sh:node :${shape.id}`);
  if (valueKind.endsWith('text') && constraint?.kind !== 'minLength') rules.push('sh:minLength 1');
  if (datatype && valueKind === 'text') rules.push(`sh:datatype ${turtleTerm(datatype)}`);
  if (constraint) rules.push(constraintRule(field, constraint));
  return rules.join(' ; ');
}

function constraintRule(field: ModelField, constraint: Constraint): string {
  if (constraint.kind === 'pattern') return `sh:pattern ${quote(constraint.pattern.source.replaceAll('\\/', '/'))}`;
  if ('bound' in constraint) return `sh:${constraint.kind} ${constraint.bound}`;
  if (constraint.kind === 'languageTag') return `sh:languageIn ( ${constraint.values.map(quote).join(' ')} )`;
  const terms = constraint.values.flatMap((value) => {
    const forms = field.valueKind === 'link or text' ? [value, { uri: value }] : [value];
    return forms.flatMap((form) => termOf(field, form, () => {}) ?? []);
  });
  return `sh:in ( ${terms.map((term) => turtleTerm(term)).join(' ')} )`;
}
