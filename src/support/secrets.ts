/** Another server, with the credentials for it. */
export interface Remote {
  url: string;
  /** The address as messages show it, without secrets. */
  shownAs: string;
  authorization?: string;
  secrets: string[];
}

/** Hides the secrets in a message that quotes a server's answer, even if the quotation ends in the middle of one. */
export function withoutSecrets(message: string, secrets: string[]): string {
  const spellings = secrets
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const hidden = spellings.reduce((text, secret) => text.replaceAll(secret, '…'), message);
  const end = hidden.search(/"\.?$/);
  for (let start = 0; start < end; start++) {
    const rest = hidden.slice(start, end);
    if (spellings.some((secret) => secret.startsWith(rest))) return `${hidden.slice(0, start)}…${hidden.slice(end)}`;
  }
  return hidden;
}
