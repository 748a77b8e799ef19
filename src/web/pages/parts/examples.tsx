import type { Child } from 'hono/jsx';
import type { Example } from '../examples.ts';
import type { View } from '../view.ts';

/** The items of a list. Each opens its query in the editor. */
export function exampleItems({ links }: View, examples: Example[]): Child {
  return examples.map(({ title, query }) => (
    <li>
      <a href={links.editor(query)} rel="nofollow">
        {title}
      </a>
    </li>
  ));
}
