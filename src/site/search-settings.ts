import type { z } from 'zod';
import { group, remote, secret, text } from './values.ts';

export const searchSettings = group({
  url: remote,
  index: text
    .regex(/^[a-z0-9][a-z0-9_.-]{0,99}$/, 'must be up to 100 small letters, digits, _, . and -, such as pressmark')
    .default('pressmark'),
  username: text.optional(),
  password: secret.optional(),
}).refine(({ username, password }) => !password || !!username, { path: ['password'], error: 'needs a username' });

export type SearchSettings = z.output<typeof searchSettings>;
