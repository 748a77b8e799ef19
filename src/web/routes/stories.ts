import { join } from 'node:path';
import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { LRUCache } from 'lru-cache';
import { formOf } from '../../channels/sparql/query.ts';
import type { Solutions } from '../../channels/sparql/rows.ts';
import type { Figure } from '../../site/content/story.ts';
import { solveForPage } from '../backends/sparql.ts';
import type { Web } from '../context.ts';
import { refuse } from '../http/errors.ts';
import { sendPage, showPage } from '../pages/send-page.ts';
import { type Answered, storiesPage, storyPage } from '../pages/stories.tsx';
import { viewOf } from '../pages/view.ts';
import { sendSiteImage } from './assets.ts';

const MAX_ROWS = 1000;
/** Results are cached by generation. They expire too, since a query may ask another endpoint, whose data can change. */
const KEEP_MS = 3_600_000;
/** No part of the path may begin with a dot, which could lead out of the folder, or with the _ of a draft. */
const IMAGE = /^(?:(?![._])[^/\\:\0]+\/)*(?![._])[^/\\:\0]+\.(svg|png|jpe?g|webp|gif)$/i;

export function storyRoutes(web: Web): Hono {
  const results = new LRUCache<string, Solutions>({ max: 200, ttl: KEEP_MS });

  const answer = async (c: Context, figure: Figure): Promise<Answered> => {
    if ('problem' in figure) return figure;
    const { place, query } = figure;
    const failed = (problem: string): Answered => ({ place, problem: `${place}: ${problem}` });
    if (formOf(query) !== 'select') return failed('a figure needs a SELECT query.');
    const key = `${web.live.sparql.current?.generation.stamp} ${query}`;
    try {
      const solutions = results.get(key) ?? (await solveForPage(c, web, query));
      if (solutions.results.bindings.length > MAX_ROWS)
        return failed(`a figure may have ${MAX_ROWS} rows. Add a LIMIT.`);
      if (!results.has(key)) results.set(key, solutions);
      return { ...figure, solutions };
    } catch (error) {
      if (error instanceof HTTPException) return failed(error.message);
      throw error;
    }
  };

  return new Hono()
    .get('/stories', (c) => showPage(c, web, storiesPage))
    .get('/stories/:name{.+}', async (c) => {
      const [name, folder] = [c.req.param('name'), web.content.folder('stories')];
      if (folder && IMAGE.test(name)) return sendSiteImage(c, join(folder, name));
      const view = viewOf(c, web);
      const story = web.content.stories(view.language).find((one) => one.name === name);
      if (!story) refuse(404, 'There is no such story.');
      if ('problem' in story) refuse(500, story.problem);
      const { partsOf } = await import('../../site/content/story.ts');
      const parts: (string | Answered)[] = [];
      // The queries run one after another, so that one story never fills the queue.
      for (const part of partsOf(story.content, story.place, web.links.root, web.content.queries())) {
        parts.push(typeof part === 'string' ? part : await answer(c, part));
      }
      return sendPage(c, view, await storyPage(view, story.content, parts));
    });
}
