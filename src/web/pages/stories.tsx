import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import type { Solutions } from '../../channels/sparql/rows.ts';
import type { Parsed, Story } from '../../site/content/content.ts';
import type { Figure } from '../../site/content/story.ts';
import type { Page } from './layout.tsx';
import { coverageNotice } from './parts/coverage.tsx';
import { card, notice, pageHead } from './parts/frame.tsx';
import { queryLink } from './parts/links.tsx';
import { DRAWINGS, Undrawable } from './parts/solutions.tsx';
import type { View } from './view.ts';

/** A figure with the result of its query. */
export type Answered =
  Extract<Figure, { problem: string }> | (Extract<Figure, { query: string }> & { solutions: Solutions });

export function storiesPage(view: View): Page {
  const { t, links, content, language } = view;
  const stories = content.stories(language);
  const main = [
    pageHead(t.stories.title, { lead: t.stories.lead }),
    stories.length > 0 ? storyCards(view, stories) : <p>{t.stories.none}</p>,
  ];
  return { title: t.stories.title, description: t.stories.lead, canonical: `${links.root}/stories`, main };
}

export function storyCards({ links }: View, stories: Parsed<Story>[]): Child {
  const cards = stories.map((story) => {
    if (!('content' in story)) return null;
    const { title, summary, language } = story.content;
    return card(
      `${links.root}/stories/${story.name}`,
      <span lang={language}>{title}</span>,
      <span lang={language}>{summary}</span>,
    );
  });
  return <ul class="cards stories">{cards}</ul>;
}

export async function storyPage(
  view: View,
  { title, summary, language }: Story,
  parts: (string | Answered)[],
): Promise<Page> {
  const { t, links, path } = view;
  const drawn = await Promise.all(parts.map((part) => (typeof part === 'string' ? raw(part) : figure(view, part))));
  const main = (
    <article class="story" lang={language}>
      {pageHead(title, { kind: <span lang={view.language}>{t.stories.story}</span> })}
      {parts.some((part) => typeof part !== 'string') && coverageNotice(view)}
      {drawn}
    </article>
  );
  return { title, description: summary, canonical: links.root + path, main };
}

async function figure(view: View, answered: Answered): Promise<Child> {
  const { t, links, language } = view;
  if ('problem' in answered) return notice(answered.problem, t.stories.failed);
  const { place, display, title, query, solutions } = answered;
  try {
    const isEmpty = solutions.results.bindings.length === 0;
    return (
      <figure class={`drawn as-${display}`}>
        {title && <figcaption>{title}</figcaption>}
        {isEmpty ? <p lang={language}>{t.stories.noRows}</p> : await DRAWINGS[display](view, title ?? place, solutions)}
        <p class="note" lang={language}>
          {queryLink(links.editor(query), t.sparql.edit)}
        </p>
      </figure>
    );
  } catch (error) {
    if (error instanceof Undrawable) return notice(`${place}: ${error.message}`, t.stories.failed);
    throw error;
  }
}
