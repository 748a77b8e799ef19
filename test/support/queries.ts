// Makes random SPARQL queries over a graph, each with just one right answer, and compares both engines on them.
import fc from 'fast-check';
import { expect } from 'vitest';
import { sparqlTerm } from '../../src/channels/sparql/terms.ts';

export const PROLOGUE = 'PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n';

const TEXTS = [
  '""',
  '"a"',
  '"The"',
  '"e"',
  '"É"',
  '"İΣ ß"',
  '"東京"',
  '"😀"',
  '"19"',
  '"a"@en',
  '"ą b"@pl',
  '"\'; --"',
];
const OTHERS = [
  ...[
    '0',
    '1',
    '2',
    '1900',
    '9223372036854775807',
    '2.5',
    '1e1',
    'true',
    'false',
    '"x"^^xsd:integer',
    '"1900"^^xsd:gYear',
  ],
  ...['"2020-01-01"^^xsd:date', '"a"^^<http://example.org/type>', '<http://example.org/none>'],
];
const PATTERNS = [
  '"^[A-M]"',
  '"e.*s"',
  String.raw`"\\d{4}"`,
  String.raw`"\\bof\\b"`,
  '"(an|en)d?"',
  '"é"',
  '"((a))"',
  '"("',
];

// A variable's first letter says what it may have. SPARQL leaves the order of numbers among other literals open, so
// only ?x has both, and it is never sorted by itself.
const NODES = ['?r', '?s', '?t'];
const TERMS = ['?a', '?b', '?c'];

class Generator {
  #names = 0;

  constructor(triples, seed) {
    this.triples = triples;
    this.numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 2000 });
  }

  below(limit) {
    return this.numbers.pop() % limit;
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  /** Calls one of some functions. */
  either(...choices) {
    return this.pick(choices)();
  }

  some(most, make) {
    return Array.from({ length: 1 + this.below(most) }, make);
  }

  term(position = 2) {
    const term = this.pick(this.triples)[position];
    return typeof term === 'string' && term.startsWith('_:') ? this.term(position) : sparqlTerm(term);
  }

  constant() {
    return this.either(
      () => this.term(),
      () => this.pick(TEXTS),
      () => this.pick(OTHERS),
    );
  }

  path(depth = 2) {
    const link = () => this.term(1);
    const part = () => this.path(depth - 1);
    if (depth === 0) return link();
    return this.either(
      link,
      () => `(${part()}|${part()})`,
      () => `(${part()}/${part()})`,
      () => `(^(${part()}))`,
      () =>
        `(${link()}${this.pick(['', '|', '/', '|^']).replace(/.+/, (step) => step + link())})${this.pick(['*', '+', '?'])}`,
      () => `(!(${link()}|^${link()}))`,
    );
  }

  /** A pattern about `subject`. It adds its variables to `scope`. */
  triple(subject, scope, isFirst = false) {
    const [, predicate, object] = this.pick(this.triples);
    const variable = () => {
      const name = this.pick(this.below(8) === 0 ? [...scope] : TERMS);
      scope.add(name);
      return name;
    };
    const plain = () => `${subject} <${predicate}> ${variable()} .`;
    const fixed = typeof object === 'string' && object.startsWith('_:') ? '[]' : sparqlTerm(object);
    return this.either(
      ...Array(5).fill(plain),
      () => `${subject} <${predicate}> ${fixed} .`,
      () => `${subject} <${predicate}> [] .`,
      () => `${subject} ${variable()} ${this.either(() => fixed, variable)} .`,
      () => `${subject} ${this.path()}|${this.term(1)} ${this.either(variable, variable, () => fixed)} .`,
      () => `${isFirst ? subject : this.term(0)} ${this.path()}|${this.term(1)} ${variable()} .`,
    );
  }

  expression(scope, depth = 2) {
    const leaf = () => (this.below(3) ? this.variable(scope) : this.constant());
    if (depth === 0) return leaf();
    const part = () => this.expression(scope, depth - 1);
    const call =
      (names, ...args) =>
      () =>
        `${this.pick(names.split(' '))}(${args.map((make) => make()).join(', ')})`;
    const number = () => this.integer(scope, depth - 1);
    return this.either(
      leaf,
      () => this.condition(scope, depth),
      () => this.integer(scope, depth),
      () => this.text(scope, depth),
      () => `(${number()} ${this.pick(['+', '-', '*', '/'])} ${part()} ${this.pick(['+', '-', '*', '/'])} ${number()})`,
      call('DATATYPE FLOOR ABS xsd:decimal xsd:boolean xsd:string IRI -', part),
      call('COALESCE', part, part),
      call('IF', () => this.condition(scope, depth - 1), part, part),
    );
  }

  variable(scope) {
    return this.below(12) === 0 ? this.pick(['?none', ...TERMS]) : this.pick([...scope]);
  }

  integer(scope, depth) {
    const small = () => String(this.below(12));
    if (depth <= 0)
      return this.either(
        small,
        () => `YEAR(${this.variable(scope)})`,
        () => `STRLEN(STR(${this.variable(scope)}))`,
      );
    return this.either(
      small,
      () => `STRLEN(${this.text(scope, depth - 1)})`,
      () => `xsd:integer(${this.expression(scope, depth - 1)})`,
      () => `(${this.integer(scope, depth - 1)} ${this.pick(['+', '-', '*'])} ${this.integer(scope, depth - 1)})`,
    );
  }

  text(scope, depth) {
    const text = () => (this.below(4) ? this.text(scope, depth - 1) : this.variable(scope));
    if (depth <= 0) return this.either(() => this.pick(TEXTS), ...Array(2).fill(() => `STR(${this.variable(scope)})`));
    return this.either(
      () => `${this.pick(['STR', 'LANG'])}(${this.expression(scope, depth - 1)})`,
      () => `${this.pick(['LCASE', 'UCASE', 'MD5', 'ENCODE_FOR_URI'])}(${text()})`,
      () => `${this.pick(['STRBEFORE', 'STRAFTER', 'CONCAT'])}(${text()}, ${this.pick([...TEXTS, '" "', '"/"'])})`,
      () => `SUBSTR(${text()}, ${this.some(2, () => this.integer(scope, 0)).join(', ')})`,
      () => `REPLACE(${text()}, ${this.pick(PATTERNS)}, ${this.pick(['"_"', '""', '"$1"'])})`,
      () => `STRLANG(${text()}, "en")`,
    );
  }

  condition(scope, depth = 2) {
    const any = () => this.expression(scope, Math.max(depth - 1, 0));
    const text = () => (this.below(3) ? this.text(scope, depth - 1) : this.variable(scope));
    const operator = () => this.pick(['=', '!=', '<', '>', '<=', '>=']);
    const part = () => (this.below(6) ? this.condition(scope, depth - 1) : any());
    const simple = [
      () => `(${any()} ${operator()} ${any()})`,
      () => `(${text()} ${operator()} ${text()})`,
      () => `(${this.integer(scope, depth - 1)} ${operator()} ${this.integer(scope, 0)})`,
      () => `${this.pick(['isIRI', 'isLiteral', 'isBlank', 'isNumeric'])}(${any()})`,
      () => `BOUND(${this.variable(scope)})`,
      () => `sameTerm(${any()}, ${any()})`,
      () => `${this.pick(['CONTAINS', 'STRSTARTS', 'STRENDS'])}(${text()}, ${this.pick(TEXTS)})`,
      () => `REGEX(${text()}, ${this.pick(PATTERNS)}${this.pick(['', ', "i"'])})`,
      () => `LANGMATCHES(LANG(${any()}), ${this.pick(['"en"', '"*"', '""'])})`,
      () => `(${any()} ${this.pick(['IN', 'NOT IN'])} (${this.some(3, () => this.constant()).join(', ')}))`,
    ];
    if (depth <= 0) return this.either(...simple);
    return this.either(
      ...simple,
      ...Array(3).fill(() => `(!(${part()}))`),
      ...Array(3).fill(() => `(${part()} ${this.pick(['&&', '||'])} ${part()})`),
    );
  }

  /** A group about `subject`. It adds the variables that it may bind to `outer`. */
  group(subject, outer, depth) {
    const scope = new Set([subject]);
    const inner = (into = scope) => this.group(this.below(6) ? subject : this.pick([...scope]), into, depth - 1);
    const bind = (letter, expression) => {
      const name = `?${letter}${this.#names++}`;
      scope.add(name);
      return `BIND (${expression} AS ${name})`;
    };
    const simple = [
      () => this.triple(this.below(6) ? subject : this.pick([...scope]), scope),
      () => `FILTER (${this.condition(new Set([...scope, ...(this.below(3) ? [] : outer)]))})`,
      () =>
        this.either(
          () => bind('x', this.expression(scope)),
          () => bind('n', this.integer(scope, 1)),
          () => bind('w', this.text(scope, 2)),
        ),
      () => {
        const name = this.pick(TERMS);
        scope.add(name);
        return `VALUES ${name} { ${this.some(4, () =>
          this.either(
            () => this.term(),
            () => 'UNDEF',
            () => this.pick(TEXTS),
          ),
        ).join(' ')} }`;
      },
    ];
    const nested = [
      ...Array(2).fill(() => `OPTIONAL ${inner()}`),
      () => `${inner()} UNION ${inner()}`,
      () => `MINUS ${inner(new Set(scope))}`,
      // Oxigraph wrongly lets EXISTS see the variables of a group that is joined to its own, so its others get new names.
      () => {
        const [sign, suffix] = [this.pick(['', 'NOT ']), `_${this.#names++}`];
        const pattern = inner(new Set(scope)).replace(/(?<=[ (])\?[a-cr-t]\b/g, (name) =>
          scope.has(name) ? name : name + suffix,
        );
        return `FILTER ${sign}EXISTS ${pattern}`;
      },
      () => `{ ${this.select(subject, scope, depth - 1).text} }`,
      () => {
        const other = this.pick(NODES);
        scope.add(other);
        return `{ ${other} ${this.term(1)} ${this.pick([...scope])} }`;
      },
      inner,
    ];
    const members = [
      this.triple(subject, scope, true),
      ...this.some(3, () => this.either(...simple, ...(depth > 0 ? nested : []))),
    ];
    for (const name of scope) outer.add(name);
    return `{ ${members.slice(0, depth > 0 ? 4 : 1 + this.below(3)).join(' ')} }`;
  }

  select(subject, outer, depth) {
    const scope = new Set();
    let where = this.group(subject, scope, depth);
    let columns = [...scope].filter((name) => name === subject || this.below(3));
    let [list, groups] = [columns.join(' '), ''];
    if (this.below(3) === 0) {
      const keys = columns.filter(() => this.below(2));
      // Oxigraph wrongly gives no row for the one group of a pattern that it can prove to be empty.
      if (keys.length === 0) where = `{ ${where} UNION { ${subject} <http://example.org/none> [] } }`;
      const aggregates = this.some(2, () => this.aggregate(scope));
      columns = [...keys, ...aggregates.map(([name]) => name)];
      list = [...keys, ...aggregates.map(([name, text]) => `(${text} AS ${name})`)].join(' ');
      groups = `${keys.length > 0 ? `GROUP BY ${keys.join(' ')}` : ''} ${this.pick(['', '', 'HAVING (COUNT(*) > 1)'])}`;
    }
    for (const name of columns) outer.add(name);
    const isOrdered = this.below(3) === 0;
    const keysOf = (name) =>
      name[1] === 'x' ? ['BOUND', 'isIRI', 'STR', 'LANG', 'DATATYPE'].map((key) => `${key}(${name})`) : [name];
    const keys = columns
      .toReversed()
      .flatMap(keysOf)
      .map((key) => `${this.pick(['ASC', 'DESC'])}(${key})`);
    const order = isOrdered ? `ORDER BY ${keys.join(' ')} ${this.pick(['', 'LIMIT 5', 'LIMIT 20 OFFSET 3'])}` : '';
    return { text: `SELECT ${this.pick(['', '', 'DISTINCT'])} ${list} ${where} ${groups} ${order}`, isOrdered };
  }

  aggregate(scope) {
    const distinct = this.pick(['', 'DISTINCT ']);
    const sortable = this.pick([...scope].filter((name) => name[1] !== 'x').concat('?none'));
    const [letter, text] = this.either(
      () => ['n', 'COUNT(*)'],
      () => ['n', `COUNT(${distinct}${this.expression(scope, this.below(2))})`],
      () => [sortable[1] === 'n' ? 'n' : 'w', `${this.pick(['MIN', 'MAX'])}(${sortable})`],
      () => [
        'x',
        `${this.pick(['SUM', 'AVG'])}(${distinct}${this.pick([this.integer(scope, 0), `${this.integer(scope, 0)} / 4`, sortable])})`,
      ],
      () => ['n', `STRLEN(GROUP_CONCAT(${distinct}${this.pick([this.text(scope, 1), sortable])}; SEPARATOR = "--"))`],
      () => ['x', `isLiteral(SAMPLE(STR(${sortable})))`],
    );
    return [`?${letter}${this.#names++}`, text];
  }

  query() {
    const where = () => this.group('?r', new Set(), 2);
    return this.either(
      ...Array(10).fill(() => this.select('?r', new Set(), 2)),
      () => ({ text: `SELECT * ${where()}` }),
      () => ({ text: `ASK ${where()}` }),
      () => ({ text: `CONSTRUCT { ?r <http://example.org/p> ?a . ?a ?b ?c } ${where()}`, isGraph: true }),
      () => ({ text: `DESCRIBE ?a ${this.term(0)} ${where()}`, isGraph: true }),
    );
  }
}

export function randomQuery(triples, seed) {
  const query = new Generator(triples, seed).query();
  return { ...query, text: PROLOGUE + query.text };
}

/** Asks both engines, and returns the lines of each answer in an order that can be compared. */
export async function answersTo(both, { text, isOrdered, isGraph }) {
  const linesOf = (answer) => {
    const lines = answer.split('\n');
    return isOrdered ? lines : isGraph ? [...new Set(lines)].sort() : [lines[0], ...lines.slice(1).sort()];
  };
  return { inMemory: linesOf(await both.inMemory(text)), onDisk: linesOf(await both.onDisk(text)) };
}

/** Compares the engines on `count` queries, and returns how many had rows. */
export async function expectSameAnswers(both, triples, firstSeed, count) {
  let answered = 0;
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const query = randomQuery(triples, seed);
    const { inMemory, onDisk } = await answersTo(both, query);
    expect(onDisk, `seed ${seed}: ${query.text}`).toEqual(inMemory);
    if (inMemory.length > 2) answered++;
  }
  return answered;
}
