import { withCatalogue } from '../catalogue/catalogue.ts';
import { HELD_BACK } from '../catalogue/register/register.ts';
import { whenFree } from '../publish/lock.ts';
import { reinstate, scrub, type Withdrawal, withdraw } from '../publish/withdraw.ts';
import { loadSite } from '../site/site.ts';
import type { Warn } from '../support/errors.ts';
import { deriveAndTell, sayGeneration } from './publish.ts';
import { newReport, say, sayWarnings, withWarnings } from './terminal.ts';

export async function withdrawCommand(arks: string[], options: Withdrawal & { site: string }): Promise<void> {
  const site = loadSite(options.site);
  const onWait = (): void => say('Waiting for a publish to finish. The withdrawal follows it at once.');
  const warn: Warn = (kind, example) => {
    if (kind !== HELD_BACK) say(`${kind}: ${example}`);
  };
  sayGeneration(await whenFree(() => withdraw(site, arks, options, warn), onWait));
  if (!options.erase) return deriveAndTell(site);

  const report = newReport();
  await withCatalogue(site.data, (catalogue) => scrub(site, catalogue, report.warn)).finally(() => sayWarnings(report));
  const places = site.search ? `${site.data} and OpenSearch` : site.data;
  say(`Erased from ${places}. Exports, backups and copies that others have harvested are not touched.`);
}

export async function reinstateCommand(arks: string[], options: { site: string }): Promise<void> {
  const site = loadSite(options.site);
  const committed = await withWarnings((warn) => reinstate(site, arks, warn));
  sayGeneration(committed);
  for (const { iri, within } of committed.absent) {
    if (within) say(`${iri} is a part of ${within}, which is withdrawn. It comes back with that.`);
    else say(`No source holds ${iri}. It comes back when it is published again.`);
  }
  await deriveAndTell(site);
}
