import { mintArk } from '../../ark/mint.ts';
import { identifierKey, parseArk } from '../../ark/normalise.ts';
import { wholeOf } from '../../ark/parts.ts';
import { knownByPlace } from '../../catalogue/parts/portable.ts';
import { enter, type Registration, renumber, SET_ASIDE } from '../../catalogue/register/renumbering.ts';
import type { Transaction } from '../../catalogue/transaction.ts';
import { commit, inTransaction } from '../../publish/commit.ts';
import { asOnlyPublish } from '../../publish/lock.ts';
import { isIri } from '../../rdf/iri.ts';
import { findSource, type Site, type Source } from '../../site/site.ts';
import { UserError, type Warn } from '../../support/errors.ts';
import { readText } from '../../support/text-file.ts';
import { type RegisterRow, readIdTable } from './id-table.ts';

interface Imported {
  kind: 'renumbered' | 'registered';
  count: number;
  /** How many live records the table gives no new identifier. */
  left: number;
}

/** Gives records new local identifiers under their old ARKs, or takes over a register. It is all or nothing. */
export function importIds(site: Site, path: string, sourceName: string | undefined, warn: Warn): Promise<Imported> {
  // The import waits for a publish that is still downloading, since that may fetch records under their old numbers.
  return asOnlyPublish(site.data, () => importTable(site, path, sourceName, warn));
}

function importTable(site: Site, path: string, sourceName: string | undefined, warn: Warn): Promise<Imported> {
  const text = readText(path);
  const shoulders = [...new Set(site.sources.map(({ mapping }) => mapping.minter.shoulder))];
  const source = (): Source =>
    shoulders.length === 1 && !sourceName ? (site.sources[0] as Source) : findSource(site, sourceName);

  return inTransaction(site.data, warn, (transaction): Imported => {
    const setup = transaction.before.setup();
    const table = readIdTable(path, text, (id) => shoulders.some((one) => transaction.before.findLocal(one, id)));
    if ('register' in table) {
      const count = withParts(table.register).filter((row) => register(transaction, site, source, row, path)).length;
      commit(transaction, setup, 'earlier', {});
      return { kind: 'registered', count, left: 0 };
    }
    const { shoulder } = source().mapping.minter;
    const { renumbered, unknown } = renumber(transaction, shoulder, table.pairs);
    if (unknown.length === table.pairs.length) {
      throw new UserError(
        `${path}: no record has any of the old identifiers, such as ${unknown[0]}. The old ones go in the first column, with their leading zeros.`,
      );
    }
    for (const id of unknown) warn('No record has this old identifier', id);
    const named = new Set(table.pairs.map((pair) => pair.new));
    let left = 0;
    for (const entry of transaction.after.entries()) {
      if (entry.source && entry.shoulder === shoulder && !named.has(wholeOf(entry.localId))) left++;
    }
    commit(transaction, setup, renumbered > 0 ? 'nothing' : 'earlier', {});
    return { kind: 'renumbered', count: renumbered, left };
  });
}

/**
 * Fills in the column for parts, which a table exported from format 2 lacks. Each part is then recognised by its
 * position, unless it had left its source record.
 */
function withParts(rows: RegisterRow[]): RegisterRow[] {
  const isGone = ({ status }: RegisterRow): boolean => status?.toLowerCase() === 'withdrawn';
  const unplaced = rows.filter(({ id, known_parts }) => known_parts === undefined && wholeOf(id) !== id);
  if (unplaced.length === 0) return rows;
  const live = new Set(
    rows.filter(({ status }) => status?.toLowerCase() === 'live').map(({ shoulder, id }) => `${shoulder} ${id}`),
  );
  for (const row of unplaced) {
    if (!(isGone(row) && live.has(`${row.shoulder} ${wholeOf(row.id)}`))) row.known_parts = knownByPlace(row.id);
  }
  return rows;
}

function register(transaction: Transaction, site: Site, source: () => Source, row: RegisterRow, path: string): boolean {
  try {
    return enter(transaction, registrationOf(site, source, row));
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${path}: ${error.message.replace(/\.$/, '')}.`) : error;
  }
}

function registrationOf(site: Site, source: () => Source, row: RegisterRow): Registration {
  const shoulder = row.shoulder ?? source().mapping.minter.shoulder;
  const minter = site.sources.map(({ mapping }) => mapping.minter).find((one) => one.shoulder === shoulder);
  const { base, label } = site.sources[0]?.mapping.minter ?? {};
  const iri =
    /^ark:/i.test(row.ark) && parseArk(row.ark) ? `${base}/${label}${row.ark.replace(/^ark:\/?/i, '')}` : row.ark;
  if (!isIri(iri)) throw new UserError(`"${row.ark}", beside ${row.id}, is not an ARK or another IRI`);
  const successor = row.successor || null;
  if (successor && !(isIri(successor) && URL.canParse(successor)))
    throw new UserError(`the successor "${successor}" is not an IRI`);
  const status = row.status?.toLowerCase() ?? '';
  if (!/^(live|withdrawn|held|erased|)$/.test(status)) {
    throw new UserError(`the status of ${iri} must be live, withdrawn, held or erased, not "${row.status}"`);
  }
  if (!row.id && (status === 'live' || status === '')) throw new UserError(`${iri} has no id beside it`);
  const takedown = status === 'erased' ? 'erased' : status === 'held' ? 'withdrawn' : null;
  return {
    iri,
    shoulder,
    localId: row.id || SET_ASIDE + identifierKey(iri),
    formerId: row.former_id || null,
    knownParts: row.id && row.known_parts,
    takedown,
    successor: takedown && successor,
    pinned: !minter || !row.id || !!row.former_id || mintArk(minter, row.id) !== iri,
  };
}
