// Updates the dataset editor's preview during typing. It asks for the page that the Preview button gives, and shows its
// preview.
const PAUSE_MS = 250;

const query = document.getElementById('query');
const count = document.getElementById('count');
const records = document.getElementById('records');
let timer;
let isAsking = false;

async function previewPage() {
  try {
    const body = new URLSearchParams(new FormData(query.form));
    const response = await fetch(query.form.action, { method: 'POST', body });
    return response.ok ? new DOMParser().parseFromString(await response.text(), 'text/html') : undefined;
  } catch {
    return undefined;
  }
}

/** Sends one request at a time, so that quick typing neither queues searches nor shows an older answer. */
async function refresh() {
  if (isAsking) return;
  const asked = query.value;
  isAsking = true;
  const page = await previewPage();
  isAsking = false;
  if (query.value !== asked) return refresh();
  count.replaceChildren(...(page?.getElementById('count')?.childNodes ?? [count.dataset.failed]));
  records.replaceChildren(...(page?.getElementById('records')?.childNodes ?? []));
  count.classList.remove('stale');
}

query.addEventListener('input', () => {
  count.classList.add('stale');
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});
