import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRESSMARK, secondsSince } from './measure.ts';
import { serving, waitFor, waitForAsk } from './server.ts';

const ROUNDS = 3;

/** The times from the start of a publish of a few changed records until a running server shows them everywhere. */
export function timeUpdates(
  site: string,
  scratch: string,
  exportFile: string,
  records: number,
  changed: number,
): Promise<{ seconds: number }[]> {
  const chosen = spreadOver(readFileSync(exportFile), records, changed);
  const file = join(scratch, 'changes.xml');
  const [node = '', ...main] = PRESSMARK;

  return serving(site, async (url) => {
    await waitFor(`${url}/health`, '');
    const ark = `http://127.0.0.1:8080/ark:99999/b1${/tag="001">(\w+)</.exec(chosen.at(-1) ?? '')?.[1]}`;
    const times: { seconds: number }[] = [];
    while (times.length < ROUNDS) {
      const word = `revision${times.length}`;
      const note = `<datafield tag="500" ind1=" " ind2=" "><subfield code="a">${word}</subfield></datafield></record>`;
      writeFileSync(
        file,
        `<collection>${chosen.map((record) => record.replace('</record>', note)).join('\n')}</collection>`,
      );

      const started = performance.now();
      const publisher = once(spawn(node, [...main, 'publish', '--site', site, file], { stdio: 'ignore' }), 'exit');
      await waitFor(`${url}${new URL(ark).pathname}.ttl`, word);
      await Promise.all([
        waitFor(`${url}/search?q=${word}`, `"total":${changed},`, 'application/json'),
        waitFor(`${url}/oai?verb=GetRecord&metadataPrefix=oai_dc&identifier=${ark}`, word),
        waitForAsk(url, `{ SELECT (COUNT(*) AS ?n) { ?record ?property "${word}" } } FILTER (?n = ${changed})`),
      ]);
      times.push({ seconds: secondsSince(started) });
      // It ends when the dumps have followed.
      await publisher;
    }
    return times;
  });
}

function spreadOver(xml: Buffer, records: number, changed: number): string[] {
  const chosen: string[] = [];
  for (
    let index = 0, at = xml.indexOf('<record>');
    chosen.length < changed;
    index++, at = xml.indexOf('<record>', at + 1)
  ) {
    if (index % Math.floor(records / changed) === 0)
      chosen.push(`${xml.toString('utf8', at, xml.indexOf('</record>', at))}</record>`);
  }
  return chosen;
}
