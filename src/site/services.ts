// What the registry says of a source or a service, besides its title and description.
import { z } from 'zod';
import { group, named, text, webAddress } from './values.ts';

const publicAddress = webAddress.refine(
  (value) => !/^https?:\/\/[^/?#]*@/.test(value),
  'is shown to everyone, so it must have no user name or password in it',
);

const keywords = z
  .union([text.transform((line) => line.split(',')), z.array(text)], { error: 'must be a list of words' })
  .transform((words) => [...new Set(words.map((word) => word.trim()).filter(Boolean))]);

export const registered = {
  homepage: publicAddress.optional(),
  publisher: text.optional(),
  keywords: keywords.default([]),
};

/** Those that the registry lists and the site does not harvest. */
export const services = named(
  'service',
  group({
    title: text.optional(),
    description: text.optional(),
    url: z.string({ error: 'must be the web address of the service' }).pipe(publicAddress),
    protocol: text.trim().min(1, 'must be a name such as OAI-PMH, SRU, SPARQL, IIIF or website').default('website'),
    license: webAddress.optional(),
    ...registered,
  }),
).default({});

/** Sources and services share the addresses under /registry. */
export function checkServiceNames(settings: { sources: object; services: object }, context: z.RefinementCtx): void {
  const taken = new Set(Object.keys(settings.sources).map((name) => name.toLowerCase()));
  for (const name of Object.keys(settings.services)) {
    if (taken.size < taken.add(name.toLowerCase()).size) continue;
    const message = 'has the name of a source or another service. Choose another';
    context.addIssue({ code: 'custom', path: ['services', name], message });
  }
}
