// Replaces the plain form of /sparql with YASGUI.
import { completeFrom } from './editor-completion.js';
import { addControls, labelTabList } from './editor-controls.js';
import { registerViews } from './editor-results.js';

/**
 * @typedef {object} Settings From src/web/routes/sparql.tsx.
 * @property {Record<string, string>} prefixes
 * @property {string[]} properties
 * @property {string} baseUrl
 * @property {string} naan
 * @property {string} root The path of `baseUrl`.
 * @property {boolean} isGiven Whether the address named the form's query.
 */

const NEW_QUERY = 'SELECT * WHERE {\n  ?subject ?predicate ?object .\n}\nLIMIT 10\n';

const form = document.querySelector('#editor');
/** @type {Settings} */
const settings = JSON.parse(form.dataset.settings);
const endpoint = `${location.origin}${settings.root}/sparql`;
const examples = [...document.querySelectorAll('.examples a')].map((link) => ({
  link,
  query: withUnixLines(new URL(link.href).searchParams.get('edit')),
}));

const yasgui = start();
if (settings.isGiven || !yasgui.getTab()) openQuery(form.elements.query.value);
else addControls(yasgui.getTab(), endpoint);
// The query is in a stored tab now. Once that is edited, a reload would open the original beside it.
if (settings.isGiven) history.replaceState(null, '', endpoint);
form.remove();

for (const { link, query } of examples) {
  link.addEventListener('click', (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const tab = openQuery(query);
    // A failure is shown in place of the result.
    tab.query().catch(() => {});
  });
}

function start() {
  completeFrom(settings);
  registerViews(settings);
  Yasgui.Yasqe.defaults.editorHeight = 'auto';
  const host = document.createElement('div');
  host.className = 'editor';
  form.before(host);
  const editor = new Yasgui(host, {
    // The endpoint is a function, since only then does it overrule the endpoint of a stored tab.
    requestConfig: { endpoint: () => endpoint },
    populateFromUrl: false,
    endpointCatalogueOptions: { getData: () => [] },
    persistenceId: `pressmark${settings.root}`,
    autoAddOnInit: false,
    autofocus: false,
    contextMenuContainer: host,
    yasqe: {
      value: NEW_QUERY,
      showQueryButton: false,
      resizeable: false,
      viewportMargin: Infinity,
      // Tab moves on to the next control, and does not indent.
      extraKeys: { Tab: false, 'Shift-Tab': false },
    },
    // Results are not stored: they go stale, and when they fill the storage YASGUI clears the queries too.
    yasr: { maxPersistentResponseSize: 0 },
  });
  labelTabList(host);
  // A tab is drawn when it is first shown, which for a new one is just after the event.
  for (const event of ['tabAdd', 'tabSelect']) {
    editor.on(event, (_, id) => queueMicrotask(() => addControls(editor.getTab(id), endpoint)));
  }
  return editor;
}

/**
 * Shows the tab that has this query, or else a new one.
 * @param {string} query
 */
function openQuery(query) {
  const tabs = yasgui.persistentConfig.getTabs().map((id) => yasgui.getTab(id));
  // A tab that has not been shown yet has no editor.
  const same = tabs.find((tab) => (tab.getYasqe()?.getValue() ?? tab.getPersistedJson().yasqe.value) === query);
  if (!same) {
    const title = examples.find((example) => example.query === query)?.link.textContent;
    return yasgui.addTab(true, { name: yasgui.createTabName(title), yasqe: { value: query } });
  }
  same.select();
  addControls(same, endpoint);
  return same;
}

/** @param {string} text The editor changes line ends in the same way, so the result can be compared with its text. */
function withUnixLines(text) {
  return text.replace(/\r\n?/g, '\n');
}
