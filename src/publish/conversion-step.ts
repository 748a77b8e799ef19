import { createHash } from 'node:crypto';
import type { TemplateFile } from '../formats/fields/template.ts';
import { type FieldFormatName, WRITERS, type WriterName } from '../formats/formats.ts';
import { marcFields } from '../formats/marc.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { isOutputName, OUTPUTS, type OutputName, type OutputSettings } from '../model/outputs/outputs.ts';
import type { Published } from '../model/record-view.ts';
import { UserError, type Warn } from '../problems.ts';
import { arefToTriples } from '../rdf/aref.ts';
import { vocabularyOf } from '../rdf/jsonld.ts';
import { withReferences } from '../rdf/references.ts';
import { isSyntaxName, SYNTAXES, type SyntaxName } from '../rdf/syntaxes.ts';
import type { Triple } from '../rdf/terms.ts';
import type { DataRecord } from '../record.ts';
import type { Serialiser } from '../serialiser.ts';
import { asFields, fieldsStep, type Ways } from './fields-step.ts';
import { keysStep } from './merge/keys-step.ts';
import { solrStep } from './solr-step.ts';
import { liveOnly, type Step, type StepContext } from './step.ts';

export interface Conversion extends OutputSettings {
  to: SyntaxName | OutputName | WriterName | FieldFormatName;
  /** Whose scripts run: a site's, the user's, or ours for want of any. A site's records are treated as it would. */
  scripts: 'site' | 'given' | 'bundled';
  /** Those to write in a table or for Solr, if not all. */
  fields?: string[];
  template?: TemplateFile;
  /** Makes this the first half of a merge, whose records another conversion writes as `to`. */
  mergeBy?: string;
}

export type Make<Item> = (record: DataRecord, context: StepContext) => Item | null;

export function conversionStep(mapping: Mapping, conversion: Conversion, warn: Warn): Step {
  const { to, scripts, mergeBy } = conversion;
  if (mergeBy !== undefined) return keysStep(mapping, mergeBy, to in WRITERS);
  if (to === 'csv' || to === 'tsv' || to === 'template' || to === 'solr') {
    const fixed = fixing(mapping, scripts);
    const ways: Ways = {
      // Only MARC has a public view. Of other records, a site's scripts decide what is public.
      fixed: (record, context) => (marcFields(record) ? fixed(record, context) : mapping.fix(record)),
      published: mapping.model && asFields(mapping.model, publishing(mapping)),
    };
    return to === 'solr' ? solrStep(mapping, conversion, ways, warn) : fieldsStep(mapping, conversion, ways);
  }
  if (isSyntaxName(to)) return rdfStep(mapping, SYNTAXES[to].serialiser, scripts, warn);
  if (!isOutputName(to)) return recordStep(mapping, WRITERS[to], scripts);
  if (!mapping.model) {
    throw new UserError(`--to ${to} needs a model. Begin the script with use_model(edm), or leave out --fix.`);
  }
  const serialiser = OUTPUTS[to](mapping.model, conversion);
  return {
    ...serialiser,
    names: true,
    run: liveOnly(mapping, writing(accepted(serialiser, warn), publishing(mapping))),
  };
}

function recordStep(mapping: Mapping, serialiser: Serialiser<DataRecord>, scripts: Conversion['scripts']): Step {
  const run = writing(serialiser, fixing(mapping, scripts));
  return { ...serialiser, names: false, run: scripts === 'site' ? liveOnly(mapping, run) : run };
}

function fixing(mapping: Mapping, scripts: Conversion['scripts']): Make<DataRecord> {
  if (scripts !== 'site') return (record) => mapping.fix(record);
  return (record) => {
    const view = mapping.publicView(record);
    // The site's scripts have a say in whether a record is public, though not in what its MARC holds.
    const shown = view && structuredClone(mapping.repaired(view));
    return view && mapping.fix(view) && shown;
  };
}

function rdfStep(
  mapping: Mapping,
  serialiserFor: (typeof SYNTAXES)[SyntaxName]['serialiser'],
  scripts: Conversion['scripts'],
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
  const publish = publishing(mapping);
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

/** A record, and then its parts. */
function publishing(mapping: Mapping): Make<Published[]> {
  return (record, { id }) => {
    const view = mapping.publicView(record);
    const fixed = view && mapping.fix(view);
    if (!fixed) return null;
    const whole = mapping.describe(fixed, id);
    const parts = mapping.describeParts(fixed, id, whole.iri);
    // A stream cannot know which other records are published.
    const own =
      parts.length > 0
        ? new Map([[id, whole.iri], ...parts.map(({ localId, iri }) => [localId, iri] as const)])
        : undefined;
    return [whole, ...parts].map(({ iri, triples, references }) => ({
      iri,
      triples: withReferences(iri, triples, references, (localId) => own?.get(localId)),
    }));
  };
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
