import { readFileSync } from 'node:fs';
import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import { packageFile } from './package.ts';

/** A page that is one file, to be opened from disk or sent by e-mail. It has no scripts and loads nothing. */
export function standalonePage(title: string, content: Child): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{title}</title>
        <style>{raw(readFileSync(packageFile('public/standalone.css'), 'utf8'))}</style>
      </head>
      <body>
        <main>{content}</main>
      </body>
    </html>
  );
  return `<!doctype html>\n${String(page).replaceAll('</tr>', '</tr>\n')}\n`;
}
