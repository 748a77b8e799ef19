// What the page and its worker say to each other.

/** By their names for `convert --to`. */
export const TARGETS = { json: 'JSON', mrk: 'MARC', turtle: 'Turtle' } as const;
export type Target = keyof typeof TARGETS;

export const MAX_SECONDS = 5;
export const MAX_RECORDS = 100;
export const MAX_INPUT_CHARACTERS = 5_000_000;
export const MAX_RESULT_CHARACTERS = 20_000_000;

/** All that the visitor has typed and chosen. The last four are options of `convert`; empty means not given. */
export interface Work {
  records: string;
  script: string;
  to: Target;
  from: string;
  element: string;
  separator: string;
  id: string;
}

export const NO_WORK: Work = { records: '', script: '', to: 'json', from: '', element: '', separator: '', id: '' };

export type Pane = 'records' | 'script' | 'result';

/** Both count from 1, and the column in code points. */
export interface Position {
  line: number;
  column?: number;
}

export interface Message {
  pane: Pane;
  kind: 'error' | 'warning' | 'log' | 'rejected' | 'deleted' | 'holdings';
  text: string;
  /** In the text of its pane. */
  at?: Position;
  /** The number of the record that it is about. */
  record?: number;
}

export interface Answer {
  /** Absent when the script or the input as a whole was refused. */
  result?: { prefixes: string; text: string; read: number; converted: number };
  messages: Message[];
}
