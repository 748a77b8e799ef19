import { answerOnce } from '../../../support/threads.ts';
import { bringUpToDate } from './update.ts';

await answerOnce(bringUpToDate);
