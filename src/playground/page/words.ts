import type { Message } from '../work.ts';

/** What the page's script says, in the visitor's language. A name in braces stands for a value. */
export interface Words {
  kinds: Record<Message['kind'], string>;
  line: string;
  lineAndColumn: string;
  record: string;
  converted: string;
  noRecords: string;
  notRun: string;
  tooSlow: string;
  failed: string;
  cut: string;
  notKept: string;
}

export function filled(text: string, values: object): string {
  return text.replace(/\{(\w+)\}/g, (_, name: string) => String(Reflect.get(values, name)));
}
