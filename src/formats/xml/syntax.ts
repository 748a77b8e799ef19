export const MAX_DEPTH = 100;

export function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Gives the parser's message without its position, which does not count from the top of the file. */
export function xmlErrorText(error: Error): string {
  const message = error.message.replace(/^\d+:\d+: /, '').replace(/\.$/, '');
  return /entity/.test(message) ? `${message} (write & as &amp;; entities from a DTD are never expanded)` : message;
}
