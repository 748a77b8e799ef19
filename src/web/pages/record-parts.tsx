// Shows a record's parts and its place in a whole, such as the speeches of a scene and the scenes around it.
import type { Child } from 'hono/jsx';
import { identifierKey } from '../../ark/normalise.ts';
import { PART } from '../../ark/parts.ts';
import type { Entry } from '../../catalogue/catalogue.ts';
import { RecordView } from '../../model/record-view.ts';
import { RecordSummary } from './record-summary.ts';
import type { View } from './view.ts';

/** A record with more parts than this only lists them, since a page is built on the thread that answers ARKs. */
const MAX_PASSAGES = 500;
const MAX_DEPTH = 12;

interface ReadRecord {
  entry: Entry;
  summary: RecordSummary;
}

function read({ live: { catalogue } }: View, iri: string | undefined): ReadRecord | undefined {
  const entry = iri === undefined ? undefined : catalogue.find(identifierKey(iri));
  if (!entry?.source) return undefined;
  return { entry, summary: new RecordSummary(new RecordView(catalogue.triples(entry)), entry.iri, entry.label ?? '') };
}

/** Reads the parts of a record, if they are passages of a text. */
export function passagesOf(view: View, summary: RecordSummary): ReadRecord[] {
  const parts = summary.webLinks('dct:hasPart');
  const isPassage = (part: ReadRecord | undefined): part is ReadRecord =>
    !!part && part.summary.texts('schema:text').length > 0 && part.summary.terms('dct:hasPart').length === 0;
  if (parts.length > MAX_PASSAGES || !isPassage(read(view, parts[0]))) return [];
  return parts.map((iri) => read(view, iri)).filter(isPassage);
}

export function passageList({ links }: View, passages: ReadRecord[]): Child {
  return (
    <ol class="passages">
      {passages.map(({ entry, summary }) => (
        <li>
          {summary.texts('dc:description').map((direction) => (
            <p class="direction" dir="auto">
              {direction}
            </p>
          ))}
          <a href={links.page(entry.iri)} dir="auto">
            {summary.texts('schema:spokenByCharacter').join(', ') || entry.label}
          </a>
          {passageText(summary)}
        </li>
      ))}
    </ol>
  );
}

export function passageText(summary: RecordSummary): Child {
  const [language] = summary.languages();
  return summary.texts('schema:text').map((text) => (
    <p class="passage" lang={language} dir="auto">
      {text}
    </p>
  ));
}

/** Links a part to the wholes that contain it, and to the parts before and after it. */
export function placeAmongParts(view: View, entry: Entry, summary: RecordSummary): Child {
  if (!entry.localId.includes(PART)) return null;
  const { t, links } = view;
  const wholes: ReadRecord[] = [];
  for (
    let inner: ReadRecord | undefined = { entry, summary };
    inner?.entry.localId.includes(PART) && wholes.length < MAX_DEPTH;
  ) {
    inner = read(view, inner.summary.webLinks('dct:isPartOf')[0]);
    if (inner) wholes.unshift(inner);
  }
  if (wholes.length === 0) return null;
  const siblings = wholes.at(-1)?.summary.webLinks('dct:hasPart') ?? [];
  const at = siblings.indexOf(entry.iri);
  const [previous, next] = at < 0 ? [] : [siblings[at - 1], siblings[at + 1]];
  return (
    <nav class="among-parts" aria-label={t.record.place}>
      <ol>
        {wholes.map(({ entry: { iri, label } }) => (
          <li>
            <a href={links.page(iri)} dir="auto">
              {label ?? iri}
            </a>
          </li>
        ))}
      </ol>
      {previous && (
        <a href={links.page(previous)} rel="prev">
          {t.pages.previous}
        </a>
      )}
      {next && (
        <a href={links.page(next)} rel="next">
          {t.pages.next}
        </a>
      )}
    </nav>
  );
}
