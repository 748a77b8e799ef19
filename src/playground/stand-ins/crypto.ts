// This replaces node:crypto. The browser's own digests are asynchronous, and absent on a site without HTTPS.
import hashes from 'hash.js';

interface Hash {
  update(text: string): Hash;
  copy(): Hash;
  digest(encoding: 'hex'): string;
}

export function createHash(algorithm: 'sha1' | 'sha256', given: string = ''): Hash {
  let all = given;
  return {
    update(text) {
      all += text;
      return this;
    },
    copy: () => createHash(algorithm, all),
    digest: (encoding) => hashes[algorithm]().update(Buffer.from(all)).digest(encoding),
  };
}
