import type { Page } from './layout.tsx';
import { pageHead } from './parts/frame.tsx';
import { searchForm } from './search.tsx';
import type { View } from './view.ts';

export function problemPage(view: View, status: number, message: string): Page {
  const { t, links } = view;
  const title = t.problem.titles[status] ?? t.problem.other;
  const main = (
    <div class="problem">
      {pageHead(title, { kind: status, lead: <span lang="en">{message}</span> })}
      {searchForm({ ...view, path: '' }, '/search', t.search.label)}
      <p>
        <a href={`${links.root}/`}>{t.problem.home}</a>
      </p>
    </div>
  );
  return { title, main };
}
