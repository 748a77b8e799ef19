import { existsSync } from 'node:fs';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { packageFile } from '../../support/package.ts';
import type { Web } from '../context.ts';
import { sendPage } from '../pages/layout.tsx';
import { viewOf } from '../pages/view.ts';

/** scripts/build-playground.js makes this file. */
export const PLAYGROUND_BUNDLE = packageFile('dist/playground/bundle.js');
export const PLAYGROUND_STYLES = ['playground.css', 'playground-editor.css', 'playground-reference.css'];

export function playgroundRoutes(web: Web): Hono {
  return new Hono().get('/playground', compress(), async (c) => {
    // The page is loaded only now, since it imports the whole Fix language, which would slow the server's start.
    const { playgroundPage, unbuiltPage } = await import('../pages/playground.tsx');
    const view = viewOf(c, web);
    return existsSync(PLAYGROUND_BUNDLE)
      ? sendPage(c, view, playgroundPage(view))
      : sendPage(c, view, unbuiltPage(view), 503);
  });
}
