import type { LoggedRequest } from '../web/routes/monitoring.ts';

const FLUSH_MS = 100;
const MAX_BACKLOG_BYTES = 2 ** 24;

/** Writes a line of JSON for each request to standard output, many lines at a time. */
export function requestLog(): (request: LoggedRequest) => void {
  let lines = '';
  const flush = (): void => {
    // A log that nobody reads must not fill the memory.
    if (lines && process.stdout.writableLength < MAX_BACKLOG_BYTES) process.stdout.write(lines);
    lines = '';
  };
  // A closed standard output must not stop the server.
  process.stdout.on('error', () => {});
  process.once('exit', flush);
  return (request) => {
    if (!lines) setTimeout(flush, FLUSH_MS);
    lines += `${JSON.stringify(request)}\n`;
  };
}
