import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { SaxesParser } from 'saxes';
import { identifierKey } from '../../ark/normalise.ts';
import { BROWSE } from '../../channels/search/search.ts';
import { ShownRecord } from '../../channels/shown-record.ts';
import type { Site } from '../../site/site.ts';
import { runSearch } from '../backends/search.ts';
import type { Web } from '../context.ts';
import { mistakeIn } from './dataset-checks.ts';

const SHOWN = 3;

interface PreviewRecord {
  iri: string;
  label: string | null;
  /** The values of each Dublin Core element. */
  elements: Map<string, string[]>;
}

export type Preview = { total: number; records: PreviewRecord[] } | { mistake: string };

/** Returns the size and the first records that the dataset `name` would have with this query. */
export async function previewOf(
  c: Context,
  web: Web,
  site: Site,
  name: string | undefined,
  query: string,
): Promise<Preview | undefined> {
  if (!query) return undefined;
  const { catalogue } = web.live;
  const mistake = mistakeIn(site, name, query, catalogue.setup().searchFields);
  if (mistake) return { mistake };
  try {
    const { total, items } = await runSearch(c, web, 'search', { ...BROWSE, text: query, offset: 0, limit: SHOWN });
    const records = catalogue.consistently(() =>
      items.flatMap(({ id, label }) => {
        const entry = catalogue.find(identifierKey(id));
        if (!entry?.source) return [];
        return { iri: id, label, elements: elementsOf(new ShownRecord(catalogue, entry).dublinCore()) };
      }),
    );
    return { total, records };
  } catch (error) {
    // An outage of search is shown in the preview too, since a dataset can be saved without search.
    if (error instanceof HTTPException) return { mistake: error.message };
    throw error;
  }
}

/** Reads the elements from the XML that harvesters get, so that the preview cannot differ from it. */
function elementsOf(xml: string): PreviewRecord['elements'] {
  const elements = new Map<string, string[]>();
  const parser = new SaxesParser();
  let text = '';
  parser.on('opentag', () => {
    text = '';
  });
  parser.on('text', (more) => {
    text += more;
  });
  parser.on('closetag', ({ name }) => {
    if (name.startsWith('dc:')) elements.set(name, [...(elements.get(name) ?? []), text]);
  });
  parser.write(xml).close();
  return elements;
}
