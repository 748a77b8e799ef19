import { group, remote } from './values.ts';

export const searchSettings = group({ url: remote });
