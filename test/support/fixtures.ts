import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';

/** The files of a .tar.gz, by name. */
export async function filesIn(path) {
  const files = {};
  for await (const entry of createReadStream(path).pipe(createGunzip()).pipe(extract())) {
    files[entry.header.name] = await buffer(entry);
  }
  return files;
}
