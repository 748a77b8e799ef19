import { join } from 'node:path';
import { stringify } from 'yaml';
import { READERS } from '../../src/formats/formats.ts';
import { gather } from '../../src/publish/gather.ts';
import { loadSite } from '../../src/site/site.ts';
import { readFiles } from '../../src/sources/files.ts';
import { TestSite, tempDir } from '../support/site.ts';

/** A site with one source of these settings, whose records are labelled by their `title`. */
export class SourceSite extends TestSite {
  constructor(source) {
    super('', { 'title.fix': 'use_model(small)\ncopy_field(title, label)' });
    this.set(source);
  }

  set(source) {
    this.configure(stringify({ sources: { things: { ...source, fix: 'title.fix' } } }));
  }

  /** The records as a script gets them. */
  async records() {
    const site = loadSite(this.directory);
    const gathering = { site, loadState: new Map(), folder: join(tempDir(), 'things'), warn() {} };
    const { files } = await gather({ source: site.sources[0], full: false }, gathering);
    const records = [];
    for await (const { format, rawRecords } of readFiles(files)) {
      records.push(...rawRecords.map((raw) => READERS[format].parse(raw)));
    }
    return records;
  }

  titles() {
    return Object.values(this.labels()).sort();
  }
}
