import { byId } from './dom.ts';

/** Narrows the list of functions, which the server has written, to those that have every word typed. */
export function filterReference(): void {
  const field = byId<HTMLInputElement>('find');
  field.addEventListener('input', () => {
    const wanted = field.value.toLowerCase().split(/\s+/);
    let found = 0;
    for (const group of byId('reference').querySelectorAll('section')) {
      const before = found;
      for (const entry of group.querySelectorAll('details')) {
        const text = `${entry.dataset.aliases} ${entry.querySelector('summary')?.textContent}`.toLowerCase();
        entry.hidden = !wanted.every((word) => text.includes(word));
        if (!entry.hidden) found++;
      }
      group.hidden = found === before;
    }
    byId('none-found').hidden = found > 0;
  });
}
