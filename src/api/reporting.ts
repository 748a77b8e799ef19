import { UserError, type Warn } from '../support/errors.ts';

export interface SkippedRecord {
  /** Its file, number, line and identifier, as far as they are known. */
  place: string;
  reason: string;
  id: string | undefined;
}

export interface ReportingOptions {
  /** Receives each bad record, and the work goes on. Without it, the first bad record throws a UserError. */
  onSkip?: (skipped: SkippedRecord) => void;
  /** Receives flaws for which no record is skipped. By default the first of each kind becomes a process warning. */
  warn?: (kind: string, example: string) => void;
}

export function withDefaults({ onSkip, warn }: ReportingOptions): Required<ReportingOptions> {
  return { onSkip: onSkip ?? refuse, warn: warn ?? warnOnceEach() };
}

function refuse({ place, reason }: SkippedRecord): never {
  throw new UserError(`${place}: ${reason}\nGive the option onSkip to go on without such records.`);
}

function warnOnceEach(): Warn {
  const kinds = new Set<string>();
  return (kind, example) => {
    if (!kinds.has(kind)) process.emitWarning(`${kind}: ${example}`, 'PressmarkWarning');
    kinds.add(kind);
  };
}
