const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `cleanUp` if a signal ends the process. Call the returned function when the work is over, to run it then. */
export function cleanUpOnSignal(cleanUp: () => void): () => void {
  const interrupt = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  return () => {
    cleanUp();
    for (const signal of SIGNALS) process.off(signal, interrupt);
  };
}
