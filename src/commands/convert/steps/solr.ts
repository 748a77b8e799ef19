import { marcFields, marcRecord } from '../../../formats/marc.ts';
import type { Mapping } from '../../../mapping/mapping.ts';
import { NO_DOCUMENT, type Step, type StepContext } from '../../../pipeline/step.ts';
import { UserError, type Warn } from '../../../support/errors.ts';
import type { DataRecord, Value } from '../../../support/record.ts';
import { solrAdder, solrDelete } from '../fields/solr.ts';
import type { Conversion, FieldMakers } from './conversion.ts';

/** Writes a line with a Solr command for each record, deleted record and deletion notice. */
export function solrStep(mapping: Mapping, { scripts, fields }: Conversion, makers: FieldMakers, warn: Warn): Step {
  const add = solrAdder(fields);
  const isIdNamed = mapping.idPath !== '001';

  const idOf = (fixed: DataRecord, before: Value | undefined, own: string | undefined): string => {
    const [id, ...more] = [isIdNamed && fixed.id === before ? own : (fixed.id ?? fixed._id ?? own)].flat();
    if (more.length > 0 || (id != null && typeof id === 'object')) throw new UserError('its id is not a single value');
    const text = String(id ?? '').trim();
    if (!text) throw new UserError('it has no identifier for Solr. Name one with --id, or let the script set "id"');
    return text;
  };

  /** Our own mapping is for MARC and the kinds of XML that we know. Other records are indexed as they are. */
  const publisherFor = (record: DataRecord): FieldMakers['published'] =>
    scripts !== 'bundled' || marcFields(record) || record._format ? makers.published : undefined;

  const additions = (record: DataRecord, context: StepContext): string | null => {
    const published = publisherFor(record);
    if (published) {
      const [whole, ...parts] = published(record, context) ?? [];
      return whole ? add(String(whole._id), whole, parts) : null;
    }
    const before = record.id;
    const fixed = scripts === 'bundled' ? record : makers.fixed(record, context);
    if (!fixed) return null;
    const id = scripts === 'site' ? mapping.requireId(context.id) : idOf(fixed, before, context.id);
    // A script may copy private fields on purpose, but the MARC that it leaves in the record is cut to the public view.
    const shown = marcFields(fixed) && mapping.publicView({ record: fixed.record ?? null })?.record;
    return add(id, shown ? { ...fixed, record: shown } : fixed);
  };

  /** A script may compute identifiers, so it runs on deleted records too. It may reject one, since they have few fields. */
  const deletion = (record: DataRecord, id: string | undefined): string => {
    if (publisherFor(record) || scripts === 'site') return solrDelete(mapping.requireId(id));
    const before = record.id;
    const fixed = scripts === 'given' ? mapping.fix(record) : record;
    if (fixed) return solrDelete(idOf(fixed, before, id));
    const own = idOf({ id: before ?? null }, before ?? null, id);
    warn('The script rejected a deleted record, so it is deleted by the identifier that it came with', own);
    return solrDelete(own);
  };

  const run: Step['run'] = (record, context) => {
    const { id, raw, texts } = context;
    const status = mapping.status(record);
    if (status === 'holdings') return { outcome: status };
    if (status !== 'live' || raw.deleted) {
      texts.push(deletion(record, id));
      return { outcome: 'deleted' };
    }
    if (raw.oaiIdentifier && id !== idInNotice(raw.oaiIdentifier, marcFields(record) !== undefined)) {
      warn('An OAI identifier does not give the id, so that a later deletion notice will miss', raw.oaiIdentifier);
    }
    const text = additions(record, context);
    if (text !== null) texts.push(text);
    // A site withdraws what its scripts reject, so Solr deletes it too. A user's `select` only chooses what to send.
    else if (scripts === 'site' && id !== undefined) texts.push(solrDelete(id));
    return { outcome: text === null ? 'rejected' : 'mapped' };
  };

  const notice: Step['notice'] = (oaiIdentifier, format) => {
    const isMarc = format === 'marcxml';
    const id = idInNotice(oaiIdentifier, isMarc);
    return deletion(isMarc ? marcRecord([['001', ' ', ' ', '_', id]]) : { _id: id, _format: format }, id);
  };
  return { ...NO_DOCUMENT, names: false, run, notice };
}

/** Most systems end the OAI identifier of a MARC record with its 001. Other records go by the whole of it. */
function idInNotice(oaiIdentifier: string, isMarc: boolean): string {
  return (isMarc && /^oai:[^:]+:(.+)$/.exec(oaiIdentifier)?.[1]) || oaiIdentifier;
}
