import type { Child } from 'hono/jsx';
import { fieldsOf } from '../../../catalogue/models.ts';
import type { Highlight, Item } from '../../../channels/search/items.ts';
import { hasYears, isTitle } from '../../../channels/search/values.ts';
import { labelOf, type ModelField } from '../../../model/model.ts';
import { expandName, RDF_TYPE } from '../../../rdf/terms.ts';
import { isWebLink } from '../../links.ts';
import type { View } from '../view.ts';
import { detail } from './frame.tsx';
import { typeIcon } from './icons.tsx';
import { headingName, typeName, valueName, yearName } from './names.ts';

export const IMAGE_PROPERTIES = ['foaf:depiction', 'schema:image', 'edm:object'].map(expandName);
const MAX_VALUES = 3;

/** Shows records as a list of results, or as cards. */
export function itemList(view: View, items: Item[], style: 'results' | 'gallery' = 'results'): Child {
  const setup = view.live.catalogue.setup();
  const fields = new Map(fieldsOf(setup).map((field) => [field.name, field]));
  const sourceTitle = ({ source }: Item): string | undefined =>
    setup.sources.length > 1 ? setup.datasets.find(({ name }) => name === source)?.title : undefined;
  return <ol class={style}>{items.map((item) => itemOf(view, fields, item, sourceTitle(item)))}</ol>;
}

function itemOf(view: View, fields: Map<string, ModelField>, item: Item, source: string | undefined): Child {
  const { id, label, highlights } = item;
  const stored = Object.entries(item.fields).flatMap(([name, values]) => {
    const field = fields.get(name);
    // A title that is the record's label is not shown twice.
    return field ? { field, values: values.filter((text) => !isTitle(field) || text !== label) } : [];
  });
  const type = stored.find(({ field }) => field.iri === RDF_TYPE)?.values.at(-1);
  const image = stored.find(({ field }) => IMAGE_PROPERTIES.includes(field.iri))?.values.find(isWebLink);
  const hasDate = stored.some(({ field }) => field.dublinCore === 'date' && !hasYears(field.datatype));
  const shown = stored.filter(({ field: { iri, datatype } }) =>
    hasYears(datatype) ? !hasDate : iri !== RDF_TYPE && !IMAGE_PROPERTIES.includes(iri),
  );
  const unused = new Set(highlights.filter(({ field, text }) => field === 'label' || text !== label));
  const marked = (name: string, text: string): Child => {
    const highlight = highlights.find((one) => one.field === name && one.text === text);
    return highlight && unused.delete(highlight) ? highlighted(highlight) : undefined;
  };
  const title = marked('label', label ?? '') ?? label ?? id;
  const details = shown.flatMap(({ field, values }) =>
    values.slice(0, MAX_VALUES).map((text) => {
      const plain = field.datatype?.endsWith('gYear') ? yearName(view, Number(text)) : valueName(view, field, text);
      return detail(marked(field.name, text) ?? plain);
    }),
  );
  const excerpts = [...unused].flatMap((highlight) => {
    const field = fields.get(highlight.field);
    return field && field.iri !== RDF_TYPE && !hasYears(field.datatype) ? { field, highlight } : [];
  });
  return (
    <li>
      {cover(type, image)}
      <div>
        <a class="title" href={view.links.page(id)} dir="auto">
          {title}
        </a>
        <p class="details">
          {type && <span class="type">{typeName(view, type)}</span>}
          {details}
        </p>
        {excerpts.map(({ field, highlight }) => (
          <p class="excerpt">
            <span>{labelOf(field, view.language)}</span> <bdi>{highlighted(highlight)}</bdi>
          </p>
        ))}
        {source && (
          <p class="excerpt">
            <span>{view.t.record.source}</span> <bdi>{source}</bdi>
          </p>
        )}
      </div>
    </li>
  );
}

export function cover(type: string | undefined, image: string | undefined): Child {
  return (
    <div class="cover">
      {typeIcon(type)}
      {image && <img src={image} alt="" loading="lazy" />}
    </div>
  );
}

function highlighted({ text, marks }: Highlight): Child {
  const dashed = (segment: string): string =>
    headingName(text) === text ? segment : segment.replaceAll('--', '\u00a0– ');
  const segments = marks.flatMap(([start, end], i) => [
    dashed(text.slice(marks[i - 1]?.[1] ?? 0, start)),
    <mark>{text.slice(start, end)}</mark>,
  ]);
  return [...segments, dashed(text.slice(marks.at(-1)?.[1] ?? 0))];
}
