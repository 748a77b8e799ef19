import type { Child } from 'hono/jsx';
import { isWebLink } from '../../links.ts';
import { nameOfLink } from './names.ts';

/** Shows an IRI from the catalogue, as a link only if it is http or https. */
export function outwardLink(iri: string, label?: Child): Child {
  if (!isWebLink(iri)) return label ?? iri;
  return (
    <a class="outward" href={iri}>
      {label ?? nameOfLink(iri)}
    </a>
  );
}

export function licenceLink(iri: string): Child {
  return isWebLink(iri) ? <a href={iri}>{nameOfLink(iri)}</a> : iri;
}

export function licenceLinks(iris: string[]): Child {
  return <>{iris.map((iri, index) => [index > 0 && ', ', licenceLink(iri)])}</>;
}

export function linkList(links: { href: string; title: string }[], style: 'chips' | 'plain' = 'chips'): Child {
  return (
    <ul class={style}>
      {links.map(({ href, title }) => (
        <li>{queryLink(href, title)}</li>
      ))}
    </ul>
  );
}

/** Makes a link that crawlers are asked not to follow, since searches and queries lead to pages without end. */
export function queryLink(href: string, text: Child): Child {
  return (
    <a href={href} rel="nofollow">
      {text}
    </a>
  );
}

/** Makes a link whose text comes from the catalogue or the settings, and so may run from right to left. */
export function textLink(href: string, text: Child, style?: 'title'): Child {
  return (
    <a class={style} href={href} dir="auto">
      {text}
    </a>
  );
}

export function buttonLink(href: string, text: Child): Child {
  return (
    <a class="button" href={href}>
      {text}
    </a>
  );
}
