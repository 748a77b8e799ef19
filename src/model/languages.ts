/** The languages of the pages' own text, and of the labels in a model. */
export const LANGUAGES = ['en', 'nl'] as const;

export type Language = (typeof LANGUAGES)[number];
