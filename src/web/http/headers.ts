/** On every answer. */
export const COMMON_HEADERS = Object.entries({
  // All that is served is public, so any page may read it.
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': '*',
  'X-Content-Type-Options': 'nosniff',
  // Pages have their own.
  'Content-Security-Policy': "default-src 'none'",
});
