import type { Work } from '../work.ts';
import { convert } from './convert.ts';

addEventListener('message', async ({ data }: MessageEvent<Work>) => postMessage(await convert(data)));
