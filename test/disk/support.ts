// What the tests of the index on disk look at: its folder, and its processes as Linux shows them.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { readManifest } from '../../src/channels/sparql/disk/manifest.ts';
import { indexFolder } from '../../src/channels/sparql/index-file.ts';
import { sparqlGraph } from '../support/channels.ts';
import { linesOf } from '../support/graphs.ts';
import { book } from '../support/records.ts';
import { settings, TestSite } from '../support/site.ts';

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const books = (count, title = 'Title') => times(count, (i) => book(`${i}`, `${title} ${i}`));
export const manifestOf = ({ data }) => readManifest(indexFolder(data));
/** The temporary folders of an index, and the files in them. */
export const scratchOf = ({ data }) => globSync('scratch-*{,/**}', { cwd: indexFolder(data), onlyFiles: false });
export const filesOf = ({ data }) => globSync('**', { cwd: indexFolder(data) });
export const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 20 });

export async function published(records, limits = '') {
  const site = new TestSite(settings(`sparql: { ${limits} }`));
  await site.publish(records);
  return site;
}

export async function expectInStep(site, web) {
  expect(await sparqlGraph(web)).toEqual(linesOf(site.triples()));
}

/** A process or a descriptor may go while it is being read. */
function unlessGone(read) {
  try {
    return read();
  } catch {
    return [];
  }
}

const statusOf = (pid) => unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' '));

export const isRunning = (pid) => !['Z', undefined].includes(statusOf(pid)[0]);

export function openFilesOf(pid) {
  const folder = `/proc/${pid}/fd`;
  return unlessGone(() => readdirSync(folder)).flatMap((fd) => unlessGone(() => readlinkSync(`${folder}/${fd}`)));
}

/** The children of a process that have a file of a site's index open. */
export function childrenOf(parent, { data }, ending = '.duckdb') {
  const isWanted = (path) => path.startsWith(data) && path.includes(ending);
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && Number(statusOf(pid)[1]) === parent && openFilesOf(pid).some(isWanted));
}

/** Waits for a child of `parent` to be writing a file of the index, and pauses it there. */
export async function pausedBuild(parent, site) {
  let builder = 0;
  await soon(() => {
    [builder] = childrenOf(parent, site, 'new.duckdb');
    return builder && process.kill(builder, 'SIGSTOP');
  }).toBe(true);
  return { builder, resume: () => process.kill(builder, 'SIGCONT') };
}
