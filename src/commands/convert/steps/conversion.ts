import { createHash } from 'node:crypto';
import { type FieldFormatName, WRITERS, type WriterName } from '../../../formats/formats.ts';
import { marcFields } from '../../../formats/marc.ts';
import type { Mapping, Part } from '../../../mapping/mapping.ts';
import { isOutputName, OUTPUTS, type OutputName, type OutputSettings } from '../../../model/outputs/outputs.ts';
import type { Published } from '../../../model/record-view.ts';
import { liveOnly, type Step, type StepContext } from '../../../pipeline/step.ts';
import { arefToTriples } from '../../../rdf/aref.ts';
import { vocabularyOf } from '../../../rdf/jsonld.ts';
import { withReferences } from '../../../rdf/references.ts';
import { isSyntaxName, SYNTAXES, type SyntaxName } from '../../../rdf/syntaxes.ts';
import type { Triple } from '../../../rdf/terms.ts';
import { UserError, type Warn } from '../../../support/errors.ts';
import type { DataRecord, Value } from '../../../support/record.ts';
import type { Serialiser } from '../../../support/serialiser.ts';
import type { TemplateFile } from '../fields/template.ts';
import { asFields, fieldsStep, type Ways } from './fields.ts';
import { keysStep } from './merge-keys.ts';
import { solrStep } from './solr.ts';

export interface Conversion extends OutputSettings {
  to: SyntaxName | OutputName | WriterName | FieldFormatName;
  /** Whose scripts run: a site's, the user's, or ours for want of any. A site's records are treated as it would. */
  scripts: 'site' | 'given' | 'bundled';
  /** Where the site's register of identifiers is, if it has one yet. */
  register?: { data: string; shoulder: string };
  /** Whether the user's scripts take the place of the site's. */
  hasGivenScripts?: boolean;
  /** Those to write in a table or for Solr, if not all. */
  fields?: string[];
  template?: TemplateFile;
  /** Makes this the first half of a merge, whose records another conversion writes as `to`. */
  mergeBy?: string;
}

export type Make<Item> = (record: DataRecord, context: StepContext) => Item | null;

/** How a conversion makes a record as the scripts leave it, and as it is published with its parts. */
interface Makers {
  fix: Make<DataRecord>;
  publish: Make<Published[]>;
}

/** What a site's register adds to a conversion. It is passed in, so that the playground bundles no database. */
export interface SiteAccess {
  isTakenDown(localId: string): boolean;
  /** Describes a record and its parts under the identifiers that the site has given them. */
  publish: Make<Published[]>;
  close(): void;
}

export function createConversion(mapping: Mapping, conversion: Conversion, warn: Warn, site?: SiteAccess): Step {
  const unlessTakenDown =
    <Item>(make: Make<Item>): Make<Item> =>
    (record, context) =>
      context.id !== undefined && site?.isTakenDown(context.id) ? null : make(record, context);
  const fix = unlessTakenDown(fixing(mapping, conversion));
  const publish = unlessTakenDown(site?.publish ?? publishing(mapping));
  return { ...stepFor(mapping, conversion, { fix, publish }, warn), close: site?.close };
}

function stepFor(mapping: Mapping, conversion: Conversion, { fix, publish }: Makers, warn: Warn): Step {
  const { to, scripts, mergeBy } = conversion;
  const published = mapping.model && asFields(mapping.model, publish);
  if (mergeBy !== undefined) return keysStep(mapping, mergeBy, to in WRITERS);
  // Other scripts see the whole record, unless they are a site's, which have been checked already.
  if (mapping.model && !(to in WRITERS)) mapping.checkScripts();
  if (to === 'csv' || to === 'tsv' || to === 'template' || to === 'solr') {
    const ways: Ways = { fixed: fix, published };
    return to === 'solr' ? solrStep(mapping, conversion, ways, warn) : fieldsStep(mapping, conversion, ways);
  }
  if (isSyntaxName(to)) return rdfStep(mapping, SYNTAXES[to].serialiser, scripts, publish, warn);
  if (!isOutputName(to)) return recordStep(mapping, WRITERS[to], scripts, { fixed: fix, published });
  if (!mapping.model) {
    throw new UserError(`--to ${to} needs a model. Begin the script with use_model(edm), or leave out --fix.`);
  }
  const serialiser = OUTPUTS[to](mapping.model, conversion);
  return {
    ...serialiser,
    names: true,
    run: liveOnly(mapping, writing(accepted(serialiser, warn), publish)),
  };
}

function recordStep(
  mapping: Mapping,
  serialiser: Serialiser<DataRecord>,
  scripts: Conversion['scripts'],
  ways: Ways,
): Step {
  if (scripts !== 'site') return { ...serialiser, names: false, run: writing(serialiser, ways.fixed) };
  const run = writing(each(serialiser), (record, context) => {
    // Only MARC has a public view. Of any other record, what the site does not publish is private.
    if (ways.published && !marcFields(record)) return ways.published(record, context);
    const fixed = ways.fixed(record, context);
    return fixed && [fixed];
  });
  return { ...serialiser, names: false, run: liveOnly(mapping, run) };
}

function fixing(mapping: Mapping, { scripts, hasGivenScripts }: Conversion): Make<DataRecord> {
  if (scripts !== 'site') return (record) => mapping.fix(record);
  return (record) => {
    if (!marcFields(record)) {
      const fixed = mapping.fix(record);
      return fixed && !hasGivenScripts ? statementsIn(fixed) : fixed;
    }
    const view = mapping.publicView(record);
    // The site's scripts have a say in whether a record is public, though not in what its MARC holds.
    const shown = view && structuredClone(mapping.repaired(view));
    return view && mapping.fix(view) && shown;
  };
}

/** The fields of an aREF record that give triples. A site publishes none of the others. */
function statementsIn(aref: DataRecord): DataRecord {
  const options = { blankPrefix: 'b', subject: 'urn:pressmark:record', warn: () => {} };
  const isPublished = ([key, value]: [string, Value]): boolean =>
    key === '_id' || key === '_ns' || arefToTriples({ _ns: aref._ns ?? null, [key]: value }, options).length > 0;
  return Object.fromEntries(Object.entries(aref).filter(isPublished));
}

function rdfStep(
  mapping: Mapping,
  serialiserFor: (typeof SYNTAXES)[SyntaxName]['serialiser'],
  scripts: Conversion['scripts'],
  publish: Make<Published[]>,
  warn: Warn,
): Step {
  const serialiser = serialiserFor(vocabularyOf(mapping.model?.fields ?? []));
  const aref = (record: DataRecord, { file, number }: StepContext, tell: Warn = warn): Triple[] =>
    arefToTriples(record, {
      blankPrefix: `b${tokenOf(file)}r${number}x`,
      sharedPrefix: `b${tokenOf(file)}`,
      warn: tell,
    });
  if (!mapping.model && scripts !== 'site') {
    // As Catmandu would: the script sees every record whole, and its output is aREF.
    const run = writing(serialiser, (record, context) => {
      const fixed = mapping.fix(record);
      return fixed && aref(fixed, context);
    });
    return { ...serialiser, names: false, run };
  }
  const run = writing(each(serialiser), (record, context) => {
    // Our mapping is for MARC and a few kinds of XML. Anything else may be aREF already.
    if (scripts === 'bundled' && !marcFields(record) && !record._format) {
      // If it is not, it is refused, and what aREF has to say about it would only mislead.
      const warnings: Parameters<Warn>[] = [];
      const own = aref(record, context, (...warning) => void warnings.push(warning));
      if (own.length > 0) {
        for (const warning of warnings) warn(...warning);
        return [own];
      }
    }
    return publish(record, context)?.map(({ triples }) => triples) ?? null;
  });
  return { ...serialiser, names: true, run: liveOnly(mapping, run) };
}

function publishing(mapping: Mapping): Make<Published[]> {
  return (record, { id }) => {
    const view = mapping.publicView(record);
    const descriptions = view && describeWithParts(mapping, view, id);
    return descriptions && withLinks(descriptions);
  };
}

/** Runs the scripts on a public view, and describes the record and then its parts. Null means that they rejected it. */
export function describeWithParts(
  mapping: Mapping,
  view: DataRecord,
  id: string | undefined,
): [Part, ...Part[]] | null {
  const fixed = mapping.fix(view);
  if (!fixed) return null;
  const whole = { ...mapping.describe(fixed, id), localId: id ?? '' };
  return [whole, ...mapping.describeParts(fixed, id, whole.iri)];
}

/** Adds the links between a record and its parts. Only a site can find the other records that they link to. */
export function withLinks(descriptions: Part[], findOther?: (localId: string) => string | undefined): Published[] {
  const own = descriptions.length > 1 ? new Map(descriptions.map(({ localId, iri }) => [localId, iri])) : undefined;
  return descriptions.map(({ iri, triples, references }) => ({
    iri,
    triples: withReferences(iri, triples, references, (localId) => own?.get(localId) ?? findOther?.(localId)),
  }));
}

function each<Item>({ write, separator }: Serialiser<Item>): Pick<Serialiser<Item[]>, 'write'> {
  return {
    write: (items) =>
      items
        .map((item) => write(item))
        .filter(Boolean)
        .join(separator),
  };
}

/** Europeana takes the digitised folders of an archive, though it refuses the others. */
function accepted(serialiser: Serialiser<Published>, warn: Warn): Pick<Serialiser<Published[]>, 'write'> {
  return {
    write(records) {
      if (records.length === 1) return serialiser.write(records[0] as Published);
      const refused: [iri: string, error: UserError][] = [];
      const texts = records.map((record) => {
        try {
          return serialiser.write(record);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          refused.push([record.iri, error]);
          return '';
        }
      });
      if (refused.length === records.length) throw refused[0]?.[1];
      for (const [iri, { message }] of refused) warn(`One of a record and its parts was left out, as ${message}`, iri);
      return texts.filter(Boolean).join(serialiser.separator);
    },
  };
}

function writing<Item>({ write }: Pick<Serialiser<Item>, 'write'>, make: Make<Item>): Step['run'] {
  return (record, context) => {
    const item = make(record, context);
    if (item === null) return { outcome: 'rejected' };
    const text = write(item);
    if (text) context.texts.push(text);
    return { outcome: 'mapped' };
  };
}

let recent = { file: '', token: '' };

function tokenOf(file: string): string {
  if (recent.file !== file) recent = { file, token: createHash('sha1').update(file).digest('hex').slice(0, 8) };
  return recent.token;
}
