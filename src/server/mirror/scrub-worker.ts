import { Catalogue } from '../../catalogue/catalogue.ts';
import { openCatalogue } from '../../catalogue/open.ts';
import { readState, writeState } from '../../catalogue/state.ts';
import { scrub } from '../../publish/scrub.ts';
import { loadSite, type Site } from '../../site/site.ts';

export async function scrubCopy({ directory, mirrorOf }: Pick<Site, 'directory' | 'mirrorOf'>): Promise<void> {
  const site = { ...loadSite(directory), mirrorOf };
  const database = openCatalogue(site.data);
  try {
    // What cannot be built again afterwards, the server tries itself, and tells.
    await scrub(site, new Catalogue(database), () => {});
    database.startWriting();
    writeState(database, 'mirror', { ...readState(database, 'mirror'), needsScrub: false });
  } finally {
    database.close();
  }
}
