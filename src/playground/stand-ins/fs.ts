// This replaces node:fs. Only the bundled files exist.
import { FILES } from './package.ts';

export function existsSync(path: string): boolean {
  return FILES.has(path);
}

export function readFileSync(path: string, encoding?: BufferEncoding): Buffer | string {
  const text = FILES.get(path);
  if (text === undefined) throw Object.assign(new Error(path), { code: 'ENOENT' });
  return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
}
