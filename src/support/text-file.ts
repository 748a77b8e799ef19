import { readFileSync } from 'node:fs';
import { messageOf, UserError } from './errors.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'this is a folder; name the files in it',
  ENOTDIR: 'a file stands where a folder should be',
  EEXIST: 'a file of this name is in the way',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'this is not UTF-8 text; save it as UTF-8',
};

export function fileError(path: string, error: unknown): UserError {
  const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ''];
  return new UserError(`${path}: ${reason ?? messageOf(error)}.`);
}

/** Runs `action`, and words its failure for the user. `path` begins the message. */
export function withFileErrors<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw fileError(path, error);
  }
}

export function readText(path: string): string {
  return withFileErrors(path, () => new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)));
}
