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
export function reconcileSources(site: Site, transaction: Transaction): void {
  const { before, copies, register } = transaction;
  const stored = before.setup().sources.map(({ name, naming }) => ({
    name,
    naming,
    holdsRecords: copies.hasRecords(name),
    hasPublished: register.hasPublished(naming.shoulder),
  }));
  const newcomers = site.sources.filter(({ name }) => !stored.some((old) => old.name === name));
  for (const old of stored) {
    let source = site.sources.find(({ name }) => name === old.name);
    if (!source) {
      source = takeHeir(newcomers, ({ mapping }) => mapping.minter.shoulder === old.naming.shoulder);
      if (!source && old.holdsRecords) {
        throw new UserError(
          `${site.place('sources')}: the source "${old.name}" is gone, but it still holds records. Put it back. ` +
            `To withdraw them first, publish an empty <collection/> to it with --full --confirm.`,
        );
      }
      if (source) transaction.renameSource(old.name, source.name);
      else transaction.removeSource(old.name);
    }
    if (source && old.holdsRecords) refuseChange(site, source, old.naming, ['id']);
    if (source && old.hasPublished && !isTestNaan(old.naming.naan)) {
      refuseChange(site, source, old.naming, [...SITE_SETTINGS, ...SOURCE_SETTINGS]);
    }
    const isMoving = source && old.holdsRecords && source.mapping.minter.shoulder !== old.naming.shoulder;
    const held = isMoving && register.heldUnder(old.naming.shoulder);
    if (held) {
      throw new UserError(
        `${site.place('sources', old.name, 'shoulder')}: under another shoulder, records that were withdrawn by hand ` +
          `would be published again. Keep the shoulder, or first reinstate them, such as ${held}.`,
      );
    }
  }
  for (const { naming, hasPublished } of stored) {
    if (hasPublished && !isTestNaan(naming.naan))
      for (const source of newcomers) refuseChange(site, source, naming, SITE_SETTINGS);
  }
}

/** The setup for a revert. It undoes the renaming of a source, but not the promise that its published ARKs hold. */
export function revertSources(earlier: Setup, transaction: Transaction): Setup {
  const now = transaction.before.setup().sources;
  const newcomers = now.filter(({ name }) => !earlier.sources.some((old) => old.name === name));
  const sources = earlier.sources.map((old) => {
    let source = now.find(({ name }) => name === old.name);
    if (!source) {
      source = takeHeir(newcomers, ({ naming }) => naming.shoulder === old.naming.shoulder);
      if (source) transaction.renameSource(source.name, old.name);
    }
    return source && !isTestNaan(source.naming.naan) ? { ...old, naming: source.naming } : old;
  });
  return { ...earlier, sources };
}

/** A new name with the same shoulder is the same source, renamed. It is then no newcomer. */
function takeHeir<Newcomer>(newcomers: Newcomer[], hasShoulder: (one: Newcomer) => boolean): Newcomer | undefined {
  const heir = newcomers.findIndex(hasShoulder);
  return heir < 0 ? undefined : newcomers.splice(heir, 1)[0];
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
