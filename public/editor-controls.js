// YASGUI's controls are icons with fixed English names. These have labels in the page's language.
import { element } from './editor-element.js';
import { t } from './editor-text.js';

/** @param {HTMLElement} host */
export function labelTabList(host) {
  host.querySelector('.tabsList').setAttribute('aria-label', t.tabs);
  const add = host.querySelector('.addTab');
  // A tab list may contain only tabs, and the arrow keys already treat this button as one.
  add.setAttribute('role', 'tab');
  add.setAttribute('aria-label', t.newTab);
  add.title = t.newTab;
}

/**
 * Adds our controls to a tab, unless it has them already.
 * @param {object} tab A YASGUI tab that has been shown.
 * @param {string} endpoint
 */
export function addControls(tab, endpoint) {
  const yasqe = tab.getYasqe();
  if (yasqe.rootEl.querySelector('.actions')) return;
  yasqe.getInputField().setAttribute('aria-label', t.query);
  yasqe.on('autocompletionShown', (_, { hints }) => {
    hints.setAttribute('aria-label', t.suggestions);
    hints.tabIndex = 0;
  });
  document.querySelector(`#tab-${tab.getId()} .closeTab`).title = t.closeTab;
  const keys = element('span', { class: 'note' }, t.keys);
  yasqe.rootEl.append(element('p', { class: 'actions' }, runButton(yasqe), keys, linkToQuery(yasqe, endpoint)));
  labelResultHeader(tab.getYasr());
}

function runButton(yasqe) {
  const button = element('button', { type: 'button', class: 'button' }, t.run);
  let isRunning = false;
  const labels = { query: t.stop, queryResponse: t.run, queryAbort: t.run };
  for (const [event, label] of Object.entries(labels)) {
    yasqe.on(event, () => {
      isRunning = event === 'query';
      button.textContent = label;
    });
  }
  // A failure is shown in place of the result.
  button.addEventListener('click', () => (isRunning ? yasqe.abortQuery() : yasqe.query().catch(() => {})));
  return button;
}

function linkToQuery(yasqe, endpoint) {
  const link = element('a', {}, t.link);
  const update = () => {
    link.href = `${endpoint}?${new URLSearchParams({ edit: yasqe.getValue() })}`;
  };
  yasqe.on('changes', update);
  update();
  return link;
}

function labelResultHeader(yasr) {
  const download = yasr.headerEl.querySelector('.yasr_downloadIcon');
  for (const button of yasr.headerEl.querySelectorAll('.yasr_btn')) button.removeAttribute('aria-label');
  yasr.on('drawn', (_, view) => {
    download.textContent = t.download(view.download()?.format ?? '');
  });
}
