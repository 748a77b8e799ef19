import { XSD } from '../../rdf/terms.ts';
import { escapeXml } from '../../support/serialiser.ts';
import { type Constraint, isAlwaysThere, isPublic, type Model, type ModelField, type Shape } from '../model.ts';
import { rowsOf } from '../record-view.ts';

// xml:lang is let in by a wildcard, since naming it would make a validator fetch the schema of its namespace.
const LANGUAGE = '<xs:anyAttribute namespace="http://www.w3.org/XML/1998/namespace" processContents="skip"/>';
const BUILT_IN = /^(?:boolean|integer|decimal|double|float|gYear|gYearMonth|date|time|dateTime|duration|anyURI)$/;

export function xmlSchemaOf(model: Model): string {
  const types = model.shapes.flatMap((shape) => [shapeType(shape), ...ownTypes(shape)]);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!-- Made by "pressmark model" from the model table. It describes what "pressmark convert" writes as xml. -->
<xs:schema xmlns:xs="${XSD.slice(0, -1)}">
  <xs:element name="records">
    <xs:complexType>
      <xs:sequence><xs:element ref="record" minOccurs="0" maxOccurs="unbounded"/></xs:sequence>
    </xs:complexType>
  </xs:element>
  <xs:element name="record" type="${model.shapes[0].id}"/>
  <xs:simpleType name="_filled"><xs:restriction base="xs:string"><xs:minLength value="1"/></xs:restriction></xs:simpleType>
${valueType('_text', 'text', '_filled')}
${valueType('_link', 'link', 'xs:anyURI')}
${valueType('_either', 'link or text', 'xs:anyURI')}
${types.join('\n')}
</xs:schema>
`;
}

function ownFields({ fields }: Shape): ModelField[] {
  return fields.filter(isPublic);
}

function shapeType(shape: Shape): string {
  const elements = ownFields(shape).map((field) => {
    // Triples do not say which of two rows for one property a value came from.
    const isShared = (rowsOf(shape).get(field.iri) ?? []).filter(isPublic).length > 1;
    const least = isAlwaysThere(field) && !isShared ? '' : ' minOccurs="0"';
    const most = field.repeatable || isShared ? ' maxOccurs="unbounded"' : '';
    return `      <xs:element name="${field.name}" type="${typeName(shape, field)}"${least}${most}/>\n`;
  });
  return `  <xs:complexType name="${shape.id}">
    <xs:sequence>
${elements.join('')}    </xs:sequence>
    <xs:attribute name="uri" type="xs:anyURI" use="required"/>
  </xs:complexType>`;
}

function typeName(shape: Shape, field: ModelField): string {
  if (field.shape) return field.shape.id;
  if (restrictionOf(field)) return `${shape.id}.${field.name}`;
  return field.valueKind === 'link or text' ? '_either' : `_${field.valueKind}`;
}

function ownTypes(shape: Shape): string[] {
  return ownFields(shape).flatMap((field) => {
    const [name, restriction] = [typeName(shape, field), restrictionOf(field)];
    if (!restriction) return [];
    const simple = `  <xs:simpleType name="${name}.value">${restriction}</xs:simpleType>`;
    return [simple, valueType(name, field.valueKind, `${name}.value`)];
  });
}

/** `checked` is the XML Schema type of the element's text or, for a link, of its `uri` attribute. */
function valueType(name: string, valueKind: ModelField['valueKind'], checked: string): string {
  const uri = `<xs:attribute name="uri" type="${checked}"${valueKind === 'link' ? ' use="required"' : ''}/>`;
  const attributes = (valueKind === 'text' ? '' : uri) + (valueKind === 'link' ? '' : LANGUAGE);
  return `  <xs:complexType name="${name}">
    <xs:simpleContent>
      <xs:extension base="${valueKind === 'text' ? checked : 'xs:string'}">${attributes}</xs:extension>
    </xs:simpleContent>
  </xs:complexType>`;
}

function restrictionOf({ valueKind, datatype = '', constraint }: ModelField): string | undefined {
  if (valueKind !== 'text' && valueKind !== 'link') return undefined;
  const local = datatype.startsWith(XSD) ? datatype.slice(XSD.length) : '';
  const isTyped = valueKind === 'text' && BUILT_IN.test(local);
  const facets = constraint ? facetsOf(constraint, isTyped) : '';
  if (!isTyped && !facets) return undefined;
  const base = isTyped ? `xs:${local}` : constraint?.kind.endsWith('Inclusive') ? 'xs:decimal' : 'xs:string';
  return `<xs:restriction base="${base}">${facets}</xs:restriction>`;
}

function facetsOf(constraint: Constraint, isTyped: boolean): string {
  const facet = (name: string, value: string | number): string => `<xs:${name} value="${escapeXml(String(value))}"/>`;
  if ('bound' in constraint)
    return isTyped && constraint.kind.endsWith('Length') ? '' : facet(constraint.kind, constraint.bound);
  if (constraint.kind === 'picklist') return constraint.values.map((value) => facet('enumeration', value)).join('');
  if (constraint.kind !== 'pattern') return '';
  // XML Schema's patterns match whole values, and lack anchors, look-around and lazy repeats.
  const [, start, body = '', end] = /^(\^?)(.*?)((?<!\\)\$)?$/s.exec(constraint.pattern.source) ?? [];
  const plain = body.replaceAll('\\/', '/').replaceAll('(?:', '(');
  const isPortable = !/\(\?|[*+?}]\?|\\[^dDsS.*+?()[\]{}|\\-]|\$|(?<!\[)\^/.test(plain);
  const isWhole = !plain.replace(/\(.*\)/, '').includes('|');
  return isPortable && isWhole ? facet('pattern', `${start ? '' : '[\\s\\S]*'}${plain}${end ? '' : '[\\s\\S]*'}`) : '';
}
