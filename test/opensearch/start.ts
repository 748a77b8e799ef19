import { OpenSearch } from '../support/opensearch.ts';

/** One engine for the project's tests. OPENSEARCH_TEST_URL names one that is running, which spares the start. */
export default async function start(project) {
  const engine = process.env.OPENSEARCH_TEST_URL ? undefined : await new OpenSearch().start();
  const url = engine?.url ?? process.env.OPENSEARCH_TEST_URL;
  project.provide('engine', { path: ['search'], settings: { url, index: '{site}' } });
  return () => engine?.remove();
}
