import { answerOnce } from '../../threads.ts';
import { bringUpToDate } from './update.ts';

await answerOnce(bringUpToDate);
