import type { Changes } from '../../catalogue/register-update.ts';
import type { Outcome } from '../../pipeline/report.ts';
import type { Comparison } from '../guard/comparison.ts';

/** What started a publish. */
export type Trigger = 'command' | 'schedule' | 'request' | 'admin';

export interface RunStart {
  trigger: Trigger;
  /** `files` were named on the command line; `settings` loads nothing, and applies the settings and scripts. */
  action: 'harvest' | 'files' | 'put' | 'delete' | 'revert' | 'settings';
  sources: string[];
  full: boolean;
}

export type RunCount =
  Outcome | 'unchanged' | 'notices' | 'knownFiles' | 'supersededFiles' | 'heldElsewhere' | 'remapped';

/** The part of a run that quotes no record. */
export interface RunSummary extends RunStart {
  startedAt: string;
  seconds: number;
  outcome: 'changed' | 'unchanged' | 'failed' | 'unconfirmed';
  /** A run that an earlier release stored may lack some counts. */
  counts: Record<'read' | 'skipped', number> & Partial<Record<RunCount, number>>;
  /** Absent records that were not withdrawn, because an identifier was unreadable. */
  keptAbsent?: number;
  /** The code that confirms a run that was refused. */
  code?: string;
  warningCount: number;
  /** It is absent if nothing was committed. */
  published?: Changes & { generation: number };
}

export interface RunDetails {
  error?: string;
  comparison?: Comparison;
  skips: string[];
  warnings: { kind: string; count: number; examples: string[] }[];
}

export interface Run extends RunSummary {
  id: number;
}
