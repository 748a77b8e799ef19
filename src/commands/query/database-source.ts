import { Readable } from 'node:stream';
import type { Term as RdfJsTerm } from '@rdfjs/types';
import { DataFactory, type Quad } from 'n3';
import type { Database } from '../../channels/sparql/disk/database.ts';
import { packTerm } from '../../channels/sparql/disk/terms.ts';
import { isBlank, type Term } from '../../rdf/terms.ts';
import type { Pattern, TripleSource } from './graph.ts';
import { storedLiteral } from './rdf-batches.ts';

const { blankNode, literal, namedNode, quad } = DataFactory;

/** Wraps an index on disk as an RDF/JS source, which Comunica can query. */
export function sourceOf(database: Database): TripleSource {
  /** Gives the SQL that follows FROM. It holds only ids, and none of the pattern's text. */
  async function matching(pattern: Pattern): Promise<string> {
    const graph = pattern[3]?.termType ?? 'DefaultGraph';
    if (graph !== 'DefaultGraph' && graph !== 'Variable') return 'spo WHERE false';
    const packed = pattern.slice(0, 3).map((term) => term && term.termType !== 'Variable' && packTerm(ourTerm(term)));
    const ids = await database.idsOf(packed.flatMap((term) => term || []));
    const conditions = packed.flatMap((term, index) => (term ? `${'spo'[index]} = ${ids.get(term)}` : []));
    return `${packed[0] ? 'spo' : 'pos'} WHERE ${conditions.join(' AND ') || 'true'}`;
  }

  async function* quads(pattern: Pattern): AsyncGenerator<Quad> {
    // Comunica reads several patterns at once, and a connection can stream only one, so the ids are fetched whole.
    const result = await database.statements.run(`SELECT s, p, o FROM ${await matching(pattern)}`);
    for (let chunk = await result.fetchChunk(); chunk?.rowCount; chunk = await result.fetchChunk()) {
      const rows = chunk.getRows() as number[][];
      const terms = await database.termsOf(new Set(rows.flat()));
      for (const row of rows) {
        const [subject, predicate, object] = row.map((id) => rdfJsTerm(terms.get(id) as Term));
        yield quad(subject as Quad['subject'], predicate as Quad['predicate'], object as Quad['object']);
      }
    }
  }

  return {
    match: (...pattern) => Readable.from(quads(pattern)),
    async countQuads(...pattern) {
      const sql = `SELECT count(*) FROM ${await matching(pattern)}`;
      return Number((await database.statements.runAndReadAll(sql)).value(0, 0));
    },
  };
}

function ourTerm(term: RdfJsTerm): Term {
  if (term.termType === 'Literal') return storedLiteral(term.value, term.language, term.datatype.value);
  return term.termType === 'BlankNode' ? `_:${term.value}` : term.value;
}

function rdfJsTerm(term: Term): RdfJsTerm {
  if (typeof term === 'string') return isBlank(term) ? blankNode(term.slice(2)) : namedNode(term);
  return literal(term.text, term.datatype ? namedNode(term.datatype) : term.language);
}
