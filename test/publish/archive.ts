// A finding aid that an archivist keeps editing. No component has an `id`. Each title begins with a word of its own,
// which only identical siblings share, so that a test can tell what an ARK names.
import fc from 'fast-check';
import { findingAid } from '../support/finding-aids.ts';

export const edits = fc.array(
  fc.record({
    kind: fc.constantFrom('insert', 'insert', 'remove', 'move', 'move', 'retitle', 'retitle', 'duplicate'),
    pick: fc.nat(30),
    to: fc.nat(30),
    at: fc.nat(3),
    hasUnitId: fc.boolean(),
  }),
  { minLength: 1, maxLength: 3 },
);

let count = 0;

function newComponent(hasUnitId, ...children) {
  const key = ++count;
  return { key, thing: `part${key}`, wording: 0, hasUnitId, children };
}

export const firstAid = () => ({
  children: [newComponent(false, newComponent(false), newComponent(true)), newComponent(false)],
});

/** Every component, with its place as in 2/1, and the components that it is within. */
export function componentsOf(parent, above = [], prefix = '') {
  return parent.children.flatMap((node, index) => {
    const place = `${prefix}${index + 1}`;
    return [{ node, parent, above, place }, ...componentsOf(node, [...above, node], `${place}/`)];
  });
}

export function edit(aid, { kind, pick, to, at, hasUnitId }) {
  const all = componentsOf(aid);
  // Identical siblings stay identical, and side by side, or nobody could say which is which.
  const isSingle = ({ node }) => !node.isTwin;
  const putIn = (node) => {
    const parents = [
      aid,
      ...componentsOf(aid)
        .filter(isSingle)
        .map((one) => one.node),
    ];
    parents[to % parents.length].children.splice(at, 0, node);
  };
  if (kind === 'insert' || all.length < 2) return putIn(newComponent(hasUnitId));
  const { node, parent } = all[pick % all.length];
  const index = parent.children.indexOf(node);
  if (kind === 'duplicate' && node.children.length === 0) {
    node.isTwin = true;
    parent.children.splice(index, 0, { ...node, key: ++count, children: [] });
  } else if (kind === 'remove' || (kind === 'move' && !node.isTwin)) {
    parent.children.splice(index, 1);
    if (kind === 'move') putIn(node);
  } else if (!node.isTwin) node.wording++;
}

function xmlOf({ thing, wording, hasUnitId, children }) {
  const unitId = hasUnitId ? `<unitid>${thing.slice(4)}</unitid>` : '';
  return `<c><did>${unitId}<unittitle>${thing} wording ${wording}</unittitle></did>${children.map(xmlOf).join('')}</c>`;
}

export const eadOf = (aid) => findingAid(...aid.children.map(xmlOf));
