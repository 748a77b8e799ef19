import { cpSync } from 'node:fs';
import { feedOf } from '../../src/catalogue/feed.ts';
import { importFeed } from '../../src/catalogue/feed-import.ts';
import { claimAsMirror, openCatalogue } from '../../src/catalogue/open.ts';
import { indexerOf } from '../../src/channels/search/indexer.ts';
import { LiveSite } from '../../src/server/live-site.ts';
import { decodeFrames, encodeFrame } from '../../src/server/mirror/frames.ts';
import { Mirror } from '../../src/server/mirror/mirror.ts';
import { loadSite } from '../../src/site/site.ts';
import { createApp } from '../../src/web/app.ts';
import { atEnd, TestSite } from '../support/site.ts';

export const TOKEN = 'a-token-for-mirrors';

export function framesOf(site, from) {
  const database = openCatalogue(site.data);
  const frames = [...feedOf(database, from)];
  database.close();
  return frames;
}

/** Another host, with the same site folder and no data. */
export class TestMirror extends TestSite {
  #original;

  constructor(original) {
    super();
    this.#original = original;
    cpSync(original.directory, this.directory, { recursive: true, filter: (path) => path !== original.data });
    claimAsMirror(this.data);
  }

  /** Takes in the feed without threads or a network. `onTheWay` makes chunks of its bytes. */
  pull(onTheWay = (bytes) => [bytes]) {
    const open = (from) => decodeFrames(onTheWay(Buffer.concat(framesOf(this.#original, from).map(encodeFrame))));
    return importFeed(this.data, open, indexerOf);
  }

  /** The web app of a mirror that asks the server at `url` whenever it is told to `catchUp`. */
  follow(url, token = TOKEN) {
    const log = [];
    const say = (message) => log.push(message);
    const live = new LiveSite({ ...loadSite(this.directory), mirrorOf: url }, say);
    atEnd(() => live.close());
    const mirror = new Mirror(live, token, say);
    const app = createApp(live, say, { mirror });
    const get = async (path, accept) =>
      app.fetch(new Request(`http://localhost${path}`, { headers: accept ? { Accept: accept } : {} }));
    return { live, log, get, catchUp: () => mirror.catchUp() };
  }
}
