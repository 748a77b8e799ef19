import { isLoopback, isTestNaan } from '../ark/mint.ts';
import type { Naming, Setup } from '../catalogue/setup.ts';
import type { Transaction } from '../catalogue/transaction.ts';
import type { Site, Source } from '../site/site.ts';
import { UserError } from '../support/errors.ts';

const SITE_SETTINGS = ['naan', 'base', 'label'] as const;
const SOURCE_SETTINGS = ['shoulder', 'checkCharacter', 'id'] as const;

export function namingOf({ mapping }: Source): Naming {
  return { ...mapping.minter, id: mapping.id ?? '001' };
}

/** Matches the sources in the settings with those in the catalogue, and refuses what would change published ARKs. */
export function matchSources(site: Site, transaction: Transaction): void {
  const { before, copies, register } = transaction;
  const stored = before.setup().sources.map(({ name, naming }) => ({
    name,
    naming,
    hasRecords: copies.hasRecords(name),
    hasPublished: register.hasPublished(naming.shoulder),
  }));
  const newcomers = site.sources.filter(({ name }) => !stored.some((old) => old.name === name));
  for (const old of stored) {
    let source = site.sources.find(({ name }) => name === old.name);
    if (!source) {
      source = takeRenamed(newcomers, ({ mapping }) => mapping.minter.shoulder === old.naming.shoulder);
      if (!source && old.hasRecords) {
        throw new UserError(
          `${site.place('sources')}: the source "${old.name}" is gone, but it still holds records. Put it back. ` +
            `To withdraw them first, publish an empty <collection/> to it with --full --confirm.`,
        );
      }
      if (source) transaction.renameSource(old.name, source.name);
      else transaction.removeSource(old.name);
    }
    if (source && old.hasRecords) refuseChange(site, source, old.naming, ['id']);
    if (source && old.hasPublished && !isTestNaan(old.naming.naan)) {
      refuseChange(site, source, old.naming, [...SITE_SETTINGS, ...SOURCE_SETTINGS]);
    }
    const isMoving = source && old.hasRecords && source.mapping.minter.shoulder !== old.naming.shoulder;
    const takenDown = isMoving && register.firstTakenDown(old.naming.shoulder);
    if (takenDown) {
      throw new UserError(
        `${site.place('sources', old.name, 'shoulder')}: under another shoulder, records that were withdrawn by hand ` +
          `would be published again. Keep the shoulder, or first reinstate them, such as ${takenDown}.`,
      );
    }
  }
  for (const { naming, hasPublished } of stored) {
    if (hasPublished && !isTestNaan(naming.naan))
      for (const source of newcomers) refuseChange(site, source, naming, SITE_SETTINGS);
  }
}

/**
 * The setup for a revert. It undoes the renaming of a source, but keeps today's naming, so that published ARKs stay.
 */
export function revertSources(earlier: Setup, transaction: Transaction): Setup {
  const now = transaction.before.setup().sources;
  const newcomers = now.filter(({ name }) => !earlier.sources.some((old) => old.name === name));
  const sources = earlier.sources.map((old) => {
    let source = now.find(({ name }) => name === old.name);
    if (!source) {
      source = takeRenamed(newcomers, ({ naming }) => naming.shoulder === old.naming.shoulder);
      if (source) transaction.renameSource(source.name, old.name);
    }
    return source && !isTestNaan(source.naming.naan) ? { ...old, naming: source.naming } : old;
  });
  return { ...earlier, sources };
}

/** A new source with a missing source's shoulder is that source, renamed. This takes it out of `newcomers`. */
function takeRenamed<Newcomer>(newcomers: Newcomer[], hasShoulder: (one: Newcomer) => boolean): Newcomer | undefined {
  const index = newcomers.findIndex(hasShoulder);
  return index < 0 ? undefined : newcomers.splice(index, 1)[0];
}

function refuseChange(site: Site, source: Source, old: Naming, settings: readonly (keyof Naming)[]): void {
  const now = namingOf(source);
  const changed = settings.find(
    (setting) => now[setting] !== old[setting] && !(setting === 'base' && isLoopback(old.base)),
  );
  if (!changed) return;
  const keys = SITE_SETTINGS.some((one) => one === changed) ? ['ark', changed] : ['sources', source.name, changed];
  const afresh = isTestNaan(old.naan) ? `, or delete ${site.data} to start afresh` : '';
  throw new UserError(
    `${site.place(...keys)}: with ${changed} ${JSON.stringify(now[changed])}, published ARKs would change. ` +
      `Set ${keys.join('.')} to ${JSON.stringify(old[changed])}${afresh}.`,
  );
}
