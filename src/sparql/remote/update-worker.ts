import { Outage } from '../../problems.ts';
import { answerOnce } from '../../threads.ts';
import { bringUpToDate, type Errand } from './update.ts';

// An error loses its class between threads.
await answerOnce((errand: Errand) =>
  bringUpToDate(errand).catch((error) => (error instanceof Outage ? { outage: error.message } : Promise.reject(error))),
);
