// Random queries over real records get the same answers on disk as from Oxigraph. Set QUERIES for a longer run.
import { readdirSync } from 'node:fs';
import { Parser } from 'n3';
import { expect, test } from 'vitest';
import { tripleOf } from '../../src/channels/sparql/rewrite-graph.ts';
import { pressmark } from '../support/cli.ts';
import { BothEngines } from '../support/disk.ts';
import { expectSameAnswers } from '../support/queries.ts';
import { shared } from '../support/shared.ts';

const QUERIES = Number(process.env.QUERIES ?? 600);
const SEED = Number(process.env.SEED ?? 1456) * 100_000;
const PER_SAMPLE = 200;
/** A sample has one in this many subjects, since a random query may join everything with everything. */
const SAMPLES = 150;

const files = readdirSync(shared('corpus/marcxml')).map((name) => shared('corpus/marcxml', name));
const { stdout } = await pressmark(['convert', ...files, '--to', 'ntriples']);
const lines = [...new Set(stdout.split('\n'))].join('\n');
const all = new Parser({ format: 'N-Triples', blankNodePrefix: '' }).parse(lines).map(tripleOf);
const subjects = [...new Set(all.map(([subject]) => subject))];

test.for(Array.from({ length: QUERIES / PER_SAMPLE }, (_, n) => n))(
  'sample %i, before and after patches',
  async (n) => {
    const chosen = new Set(subjects.filter((_, index) => (index + n) % SAMPLES === 0));
    const linked = new Set(all.flatMap(([subject, , object]) => (chosen.has(subject) ? [object] : [])));
    const triples = all.filter(([subject]) => chosen.has(subject) || linked.has(subject));
    const part = (from, to) => triples.slice((from * triples.length) / 10, (to * triples.length) / 10);
    const both = await BothEngines.of(part(2, 10));
    try {
      const seed = SEED + n * PER_SAMPLE;
      let answered = await expectSameAnswers(both, triples, seed, PER_SAMPLE / 2);
      await both.patch({ removed: part(4, 6), added: part(0, 1) });
      await both.patch({ removed: part(0, 0.5), added: part(1, 2) }, { removed: part(1.5, 2.5), added: part(4, 5) });
      answered += await expectSameAnswers(both, triples, seed + PER_SAMPLE / 2, PER_SAMPLE / 2);
      expect(answered).toBeGreaterThan(PER_SAMPLE / 10);
    } finally {
      both.close();
    }
  },
);
