// A library at work on a site, with its own account of what each source holds, from which a fresh site can be built.
import fc from 'fast-check';
import { expect } from 'vitest';
import { book, broken, collection, deletion, field } from '../support/records.ts';
import { TestSite } from '../support/site.ts';

const SHOULDERS = { a: 'b1', b: 'b1', c: 'c1' };
const SOURCES = Object.keys(SHOULDERS);
const SLOTS = [1, 2, 3, 4, 5];
export const SETS = ['all', ...SOURCES, 'picked', 'rest'];

const MODELLED = `use_model(small)
  marc_map(245a, label)
  marc_map(1000, creator.uri)
  marc_map(100a, creator.label)
  marc_map(773w, isPartOf.record)
  marc_map(773t, isPartOf.label)
`;
const WITH_BLANK_NODES = `marc_map(245a, rdfs_label)
  marc_map(245a, dct_provenance.rdfs_label)
  marc_map(1000, dct_creator._id)
  marc_map(100a, dct_creator.rdfs_label)
  retain(rdfs_label, dct_provenance, dct_creator)
`;
const SCRIPTS = [MODELLED, `${MODELLED}upcase(label)`, `${MODELLED}reject all_match(label, birch)`, WITH_BLANK_NODES];
const modelOf = (creator, indexed) => `field,propertyID,propertyLabel,valueNodeType,indexed,dublinCore,facet
  label,rdfs:label,Label,literal,true,${indexed ? 'title' : 'description'},false
  creator,${creator},Creator,IRI literal,${indexed},creator,${creator === 'dc:creator'}
  isPartOf,dct:isPartOf,Part of,IRI literal,true,relation,${!indexed}
`;
const MODELS = [modelOf('dc:creator', true), modelOf('dc:creator', false), modelOf('dct:creator', true)];
const DATASETS = [
  'datasets: { picked: { query: alder }, rest: { query: "NOT dataset:picked" } }',
  'datasets: { picked: { query: "birch OR erasmus" }, rest: { query: "dataset:a NOT cedar" } }',
  'datasets: { rest: { query: "dataset:b" } }',
];

const slot = fc.constantFrom(...SLOTS);
const content = fc.record({
  title: fc.constantFrom('alder', 'birch', 'cedar'),
  author: fc.constantFrom('Erasmus', 'Erasmus', 'Desiderius', undefined),
  whole: fc.option(slot, { nil: undefined, freq: 2 }),
  isHidden: fc.constantFrom(false, false, false, false, false, true),
});
const items = fc.array(
  fc.tuple(slot, fc.oneof({ arbitrary: content, weight: 2 }, fc.constantFrom('same', 'same', 'd', 'DEL', 'broken'))),
  { minLength: 1, maxLength: 6 },
);
const step = (kind, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), isVisited: fc.boolean(), ...fields }),
});
const choice = (list) => fc.nat(list.length - 1);
const source = fc.constantFrom('a', 'a', 'b', 'b', 'c');
const route = fc.constantFrom('partial', 'partial', 'partial', 'full', 'oai', 'deleteFile');

export const steps = fc.oneof(
  step('load', 10, { source, route, items }),
  step('configure', 1, { change: fc.record({ script: choice(SCRIPTS) }), source, route, items }),
  step('configure', 1, { change: fc.record({ script: choice(SCRIPTS) }) }),
  step('configure', 1, { change: fc.record({ model: choice(MODELS) }) }),
  step('configure', 2, { change: fc.record({ datasets: choice(DATASETS) }) }),
  step('revert', 3),
  step('withdraw', 2, { pick: fc.nat(20), erase: fc.boolean() }),
  step('reinstate', 2, { pick: fc.nat(20) }),
  step('renumber', 1, { shift: fc.constantFrom(1, 2, 100), times: fc.constantFrom(1, 2) }),
);

export class History {
  site = new TestSite();
  /** By source and slot, each record's content and the publish that brought it. */
  #state = { held: { a: {}, b: {}, c: {} }, config: { script: 0, model: 0, datasets: 0 } };
  #earlier;
  #clock = 0;
  #shift;
  /** A record's number is its slot and this. */
  #offsets = { b1: 0, c1: 0 };

  /** Records 1 and 2 share a label, and 2 is a part of 1. */
  async begin() {
    const items = [
      [1, { title: 'alder', author: 'Erasmus' }],
      [2, { title: 'birch', author: 'Erasmus', whole: 1 }],
    ];
    this.#configure(this.site);
    for (const source of ['a', 'c']) await this.load({ source, route: 'partial', items });
  }

  configure({ change, ...load }) {
    return this.#publishing(() => {
      Object.assign(this.#state.config, change);
      this.#configure(this.site);
      return load.source ? this.#load(load) : this.site.publish();
    });
  }

  load(load) {
    return this.#publishing(() => this.#load(load));
  }

  async revert() {
    if (!this.#earlier) return;
    await this.site.revert();
    [this.#state, this.#earlier] = [this.#earlier, this.#state];
    this.#configure(this.site);
  }

  async withdraw({ pick, erase }) {
    const entries = this.entries();
    await this.site.withdraw(entries[pick % entries.length].iri, { erase });
    this.#forgetErased();
  }

  async reinstate({ pick }) {
    const held = this.entries().filter(({ hold }) => hold);
    if (held.length > 0) await this.site.reinstate(held[pick % held.length].iri);
  }

  /** The system behind a and b is replaced, and both are exported anew. */
  async renumber({ shift: given, times }) {
    // The same shift twice running would look like a corrected table, which is refused.
    const shift = given === this.#shift ? given + 1 : given;
    this.#shift = shift;
    const table = SLOTS.map((one) => `${one + this.#offsets.b1},${one + this.#offsets.b1 + shift}`);
    for (let i = 0; i < times; i++) await this.site.importIds(['old,new', ...table].join('\n'), 'a');
    this.#offsets.b1 += shift;
    for (const source of ['a', 'b']) {
      const records = Object.entries(this.#state.held[source]);
      this.#clock++;
      for (const [, record] of records) record.arrival = this.#clock;
      const { skips } = await this.site.publish(this.#recordsOf(source, records), { source, full: true });
      expect(skips).toEqual([]);
    }
    // No export could give a fresh site the old records under their new numbers.
    this.#earlier = undefined;
  }

  entries() {
    return this.site.read((catalogue) => [...catalogue.entries()]);
  }

  async fresh() {
    const site = new TestSite();
    this.#configure(site);
    await site.importIds(this.site.exportIds());
    const { held } = this.#state;
    // Where a and b hold the same record, the later version must come later here too.
    const isLater = ([slot, { arrival }]) => arrival > (held.b[slot]?.arrival ?? 0);
    const ofA = Object.entries(held.a);
    for (const [source, records] of [
      ['a', ofA.filter((record) => !isLater(record))],
      ['b', Object.entries(held.b)],
      ['a', ofA.filter(isLater)],
      ['c', Object.entries(held.c)],
    ]) {
      await site.publish(this.#recordsOf(source, records), { source });
    }
    return site;
  }

  async #publishing(work) {
    const before = structuredClone(this.#state);
    const { number } = this.site.read((catalogue) => catalogue.generation());
    const { generation } = await work();
    if (number > 0 && generation.number > number) this.#earlier = before;
    this.#forgetErased();
  }

  /** A site does not store an erased record, nor a new one with the former number of one that is held. */
  #forgetErased() {
    const entries = this.entries();
    const isStored = (id) =>
      entries.some(({ shoulder, localId }) => shoulder === 'b1' && localId === id) ||
      this.site.read(({ database }) => database.get("SELECT 1 FROM copies WHERE shoulder = 'b1' AND local_id = ?", id));
    for (const { formerId } of entries.filter(({ hold, formerId }) => hold && formerId && !isStored(formerId))) {
      for (const name of ['a', 'b']) delete this.#state.held[name][formerId - this.#offsets.b1];
    }
    for (const { shoulder, localId } of entries.filter(({ hold }) => hold === 'erased')) {
      for (const name of SOURCES.filter((one) => SHOULDERS[one] === shoulder)) {
        for (const state of [this.#state, this.#earlier]) delete state?.held[name][localId - this.#offsets[shoulder]];
      }
    }
  }

  #load({ source, route, items }) {
    const old = this.#state.held[source];
    const named = ([slot]) => items.some(([one]) => one === Number(slot));
    const held = Object.fromEntries(Object.entries(old).filter((record) => route !== 'full' || named(record)));
    this.#state.held[source] = held;
    this.#clock++;
    const parts = items.map(([slot, given]) => {
      const what = given === 'same' ? (old[slot]?.content ?? 'd') : given;
      const id = this.#idOf(source, slot);
      const xml = this.#xmlOf(source, slot, what);
      const isSame = old[slot] && xml === this.#xmlOf(source, slot, old[slot].content);
      if (what !== 'broken' && (typeof what === 'string' || route === 'deleteFile')) delete held[slot];
      else if (what !== 'broken') held[slot] = isSame ? old[slot] : { content: what, arrival: this.#clock };
      if (route !== 'oai') return xml;
      const [status, body] = what === 'd' ? [' status="deleted"', ''] : ['', `<metadata>${xml}</metadata>`];
      return `<record><header${status}><identifier>oai:x:${id}</identifier></header>${body}</record>`;
    });
    const text =
      route === 'oai'
        ? `<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>${parts.join('')}</ListRecords></OAI-PMH>`
        : collection(parts);
    const name = route === 'deleteFile' ? 'export_delete.xml' : 'export.xml';
    return this.site.publish(text, { source, full: route === 'full', name });
  }

  #idOf(source, slot) {
    return String(Number(slot) + this.#offsets[SHOULDERS[source]]);
  }

  #recordsOf(source, records) {
    return records.map(([slot, { content }]) => this.#xmlOf(source, slot, content));
  }

  #xmlOf(source, slot, what) {
    const id = this.#idOf(source, slot);
    if (what === 'd') return deletion(id);
    if (what === 'DEL') return book(id, 'Gone', field('DEL', { a: 'Y' }));
    if (what === 'broken') return broken(id);
    return book(
      id,
      what.title,
      what.author ? field('100', { a: what.author, 0: 'http://authority.example.org/1' }) : '',
      what.whole ? field('773', { t: 'A series', w: this.#idOf(source, what.whole) }) : '',
      what.isHidden ? field('999', { a: 'hidden' }) : '',
    );
  }

  #configure(site) {
    const { script, model, datasets } = this.#state.config;
    site.write('small.fix', SCRIPTS[script]);
    site.write('blank.fix', WITH_BLANK_NODES);
    site.write('models/small.csv', MODELS[model]);
    const sources = SOURCES.map((name) => {
      const fix = name === 'c' ? 'blank.fix' : 'small.fix';
      return `  ${name}: { shoulder: ${SHOULDERS[name]}, fix: ${fix}, withdraw: "marc_match(999a, hidden)" }`;
    });
    site.configure(
      ['baseUrl: https://data.example.org', 'ark: { naan: "12148" }', DATASETS[datasets], 'sources:', ...sources].join(
        '\n',
      ),
    );
  }
}
