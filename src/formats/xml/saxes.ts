// Node scans the source of a CommonJS package that is imported, to find its exports. For saxes that takes a tenth of a
// second in every thread, and `require` avoids it.
import { createRequire } from 'node:module';
import type * as Saxes from 'saxes';

export const { SaxesParser }: typeof Saxes = createRequire(import.meta.url)('saxes');
