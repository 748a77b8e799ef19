// Translates a regular expression from Perl's syntax to JavaScript's.
import { UserError } from '../../support/errors.ts';
import {
  type CharacterSet,
  classSource,
  codeSource,
  otherCases,
  posixSet,
  propertySet,
  readEscape,
  shorthandSet,
} from './classes.ts';

export interface Translation {
  source: string;
  flags: string;
  /** The number in `source` of each of Perl's groups, from 0. They differ because the translation adds groups. */
  groups: number[];
  /** Perl's numbers for each group name. */
  names: Map<string, number[]>;
  /** The groups that capture the text before a `\K`. */
  kept: number[];
}

const MAX_DEPTH = 200;
const END = '(?=\\n?$)';
const QUANTIFIER = /[*+?]|\{\s*(?:(\d+)\s*(?:(,)\s*(\d*))?|,\s*(\d+))\s*\}/y;
// Groups and references are placeholders until the end, since a possessive repeat inserts a group before earlier ones.
const MARK = /\0([(\\])(\w+)\0/g;
const open = (id: string | number): string => `\0(${id}\0`;
const reference = (id: string | number): string => `\0\\${id}\0`;

export function translatePattern(pattern: string): Translation {
  // JavaScript can ignore case only in a whole pattern. In part of one, both cases of each letter are spelled out.
  const whole = /^\^?\(\?\^?[a-z]*i[a-z]*\)/.test(pattern) && !/\(\?(?:[a-z]*-[a-z]*i|\^)/.test(pattern.slice(2));
  return new Translator(pattern, whole).translate();
}

class Translator {
  private readonly text: string;
  private readonly ignoresCase: boolean;
  private readonly names = new Map<string, number[]>();
  private readonly keptIds: string[] = [];
  private modes = '';
  private offset = 0;
  private groupCount = 0;
  private extraCount = 0;

  constructor(text: string, ignoresCase: boolean) {
    this.text = text.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, quoted?: string) =>
      quoted === undefined ? whole : quoted.replace(/\W/gu, '\\$&'),
    );
    this.ignoresCase = ignoresCase;
  }

  translate(): Translation {
    const written = this.alternatives(0);
    // V8 lets a negative look-around match between the two halves of a surrogate pair. The added look-ahead prevents
    // it.
    const marked = /\(\?<?!|\\B/.test(written) ? `(?:${written})(?=[^]|$)` : written;
    if (this.offset < this.text.length) throw new UserError('a ")" has no "("; write \\) for the bracket itself');
    const order = [...marked.matchAll(MARK)].flatMap(([, kind, id]) => (kind === '(' ? id : []));
    const numbers = new Map(order.map((id, index) => [id, index + 1]));
    const numberOf = (id: string): number => {
      const number = numbers.get(id);
      if (number === undefined) throw new UserError(`there is no group ${id} to refer to`);
      return number;
    };
    return {
      source: marked.replace(MARK, (_, kind, id) => (kind === '(' ? '(' : `(?:\\${numberOf(id)})`)),
      flags: this.ignoresCase ? 'iu' : 'u',
      groups: [0, ...Array.from({ length: this.groupCount }, (_, index) => numberOf(String(index + 1)))],
      names: this.names,
      kept: this.keptIds.map(numberOf),
    };
  }

  private alternatives(depth: number): string {
    if (depth > MAX_DEPTH) throw new UserError(`groups may be nested at most ${MAX_DEPTH} deep`);
    let finished = '';
    let branch = '';
    for (this.skipComments(); this.offset < this.text.length && this.text[this.offset] !== ')'; this.skipComments()) {
      if (this.take(/\|/y)) {
        finished += `${branch}|`;
        branch = '';
      } else if (depth === 0 && this.take(/\\K/y)) {
        const id = `extra${this.extraCount++}`;
        this.keptIds.unshift(id);
        branch = `${open(id)}${branch})`;
      } else branch += this.repeated(this.atom(depth));
    }
    return finished + branch;
  }

  private repeated(atom: string): string {
    this.skipComments();
    const match = atom === '' ? null : this.take(QUANTIFIER);
    if (match === null) return atom;
    const [written, least = '0', comma = '', most = '', atMost] = match;
    const count = written.length === 1 ? written : atMost ? `{0,${atMost}}` : `{${least}${comma}${most}}`;
    const source = (/^(?:\w$|\[|\\u)/.test(atom) ? atom : `(?:${atom})`) + count;
    if (this.take(/\+/y)) return this.atomic(source);
    return this.take(/\?/y) ? `${source}?` : source;
  }

  private atomic(source: string): string {
    const id = `extra${this.extraCount++}`;
    return `(?=${open(id)}${source}))${reference(id)}`;
  }

  private atom(depth: number): string {
    const char = this.next();
    if (char === '(') return this.group(depth);
    if (char === '[') return this.bracketed();
    if (char === '\\') return this.escaped();
    if (char === '.') return this.mode('s') ? '[^]' : '[^\\n]';
    if (char === '^') return this.mode('m') ? '(?:^|(?<=\\n)(?!$))' : '^';
    if (char === '$') return this.mode('m') ? '(?=\\n|$)' : END;
    if ('*+?'.includes(char))
      throw new UserError(`"${char}" has nothing to repeat; write \\${char} for the sign itself`);
    return this.literal(char.codePointAt(0) as number);
  }

  private group(depth: number): string {
    const outerModes = this.modes;
    const inside = (): string => {
      const source = this.alternatives(depth + 1);
      if (!this.take(/\)/y)) throw new UserError('a "(" is never closed; write \\( for the bracket itself');
      this.modes = outerModes;
      return source;
    };
    const change = this.take(/\?(\^?)([imsxnadlup]*)(?:-([imsxnp]*))?([:)])/y);
    if (change) {
      const [, reset, on, off = '', end] = change;
      this.modes = [...new Set((reset ? '' : this.modes) + on)].filter((mode) => !off.includes(mode)).join('');
      return end === ')' ? '' : `(?:${inside()})`;
    }
    const lookAround = this.take(/\?<?[=!]/y);
    if (lookAround) return `(${lookAround[0]}${inside()})`;
    if (this.take(/\?>/y)) return this.atomic(inside());
    const referred = this.take(/\?P=(\w+)\)/y);
    if (referred) return this.namedReference(referred[1] as string);
    const name = this.take(/\?(?:P?<|')([A-Za-z_]\w*)[>']/y)?.[1];
    if (name === undefined) {
      if (this.take(/[?*]/y)) throw new UserError('code, recursion, conditions, verbs and (?| are not supported');
      if (this.mode('n')) return `(?:${inside()})`;
    }
    const number = ++this.groupCount;
    if (name !== undefined) this.names.set(name, [...(this.names.get(name) ?? []), number]);
    return `${open(number)}${inside()})`;
  }

  private escaped(): string {
    const set = this.namedSet();
    if (set) return classSource([set], false);
    const letter = this.take(/[AzZbBRXGK]|N(?!\{\D)/y)?.[0];
    if (letter) return this.special(letter);
    const name = this.take(/(?:k[<{']|g\{)([A-Za-z_]\w*)[>}']/y)?.[1];
    if (name) return this.namedReference(name);
    const start = this.offset;
    const numbered = this.take(/g\{(-?\d+)\}|g(-?\d+)|([1-9]\d*)/y);
    if (numbered) {
      const number = Number(numbered[1] ?? numbered[2] ?? numbered[3]);
      const isOctal = numbered[3] !== undefined && number > 9 && number > this.groupCount;
      if (!isOctal) return this.backReference(number < 0 ? Math.max(this.groupCount + 1 + number, 0) : number);
      this.offset = start;
    }
    return this.literal(this.escapedCode());
  }

  private special(letter: string): string {
    if (letter === 'A') return '^';
    if (letter === 'z') return '$';
    if (letter === 'Z') return END;
    if (letter === 'N') return '[^\\n]';
    if (letter === 'R') return '(?:\\r\\n|(?!\\r\\n)[\\n-\\r\\x85\\u2028\\u2029])';
    if (letter === 'X') return '(?:\\r\\n|[^]\\p{M}*(?!\\p{M}))';
    if (letter === 'G' || letter === 'K') throw new UserError(`\\${letter} is not supported here`);
    if (this.mode('a')) return `\\${letter}`;
    const word = classSource([posixSet('word', false, false)], false);
    const [afterWord, afterOther] = letter === 'b' ? ['!', '='] : ['=', '!'];
    return `(?:(?<=${word})(?${afterWord}${word})|(?<!${word})(?${afterOther}${word}))`;
  }

  private namedReference(name: string): string {
    const number = this.names.get(name)?.[0];
    if (number === undefined) throw new UserError(`there is no group "${name}" to refer to`);
    return this.backReference(number);
  }

  private backReference(number: number): string {
    if (this.spellsOutCase())
      throw new UserError('a back-reference can ignore case only if (?i) covers the whole pattern');
    return reference(number);
  }

  private bracketed(): string {
    const negated = this.take(/\^/y) !== null;
    const sets: CharacterSet[] = [];
    do {
      const from = this.classMember();
      if (typeof from !== 'number') sets.push(from);
      else if (!this.take(/-(?!\]|\\[dswhvpDSWHVP]|\[:)/y)) sets.push(this.range(from, from));
      else sets.push(this.range(from, this.classMember() as number));
    } while (!this.take(/\]/y));
    return classSource(sets, negated);
  }

  private classMember(): number | CharacterSet {
    if (this.offset >= this.text.length) throw new UserError('a "[" is never closed; write \\[ for the bracket itself');
    const posix = this.take(/\[:(\^?)([a-z]+):\]/y);
    if (posix) return this.caseless(posixSet(posix[2] as string, posix[1] === '^', this.mode('a')));
    const char = this.next();
    if (char !== '\\') return char.codePointAt(0) as number;
    return this.namedSet() ?? (this.take(/b/y) ? 8 : this.escapedCode());
  }

  private namedSet(): CharacterSet | undefined {
    const property = this.take(/([pP])(?:\{([^}]*)\}|(.))/y);
    if (property) return this.caseless(propertySet(property[2] ?? property[3] ?? '', property[1] === 'P'));
    const set = shorthandSet(this.text.charAt(this.offset), this.mode('a'));
    if (set) this.offset++;
    return set;
  }

  private caseless(set: CharacterSet): CharacterSet {
    const oneCase = /^\\p\{(?:L[ul]|Upper.*|Lower.*)\}$/.test(set.inside);
    return oneCase && this.mode('i') ? { ...set, inside: '\\p{Cased}' } : set;
  }

  private range(from: number, to: number): CharacterSet {
    if (to < from) throw new UserError(`the range ${String.fromCodePoint(from, 0x2d, to)} runs backwards`);
    const inside = from === to ? codeSource(from) : `${codeSource(from)}-${codeSource(to)}`;
    return { inside: this.spellsOutCase() ? inside + otherCases(from, to) : inside, negated: false };
  }

  private literal(code: number): string {
    return this.spellsOutCase() ? classSource([this.range(code, code)], false) : codeSource(code);
  }

  private escapedCode(): number {
    const { code, end } = readEscape(this.text, this.offset);
    this.offset = end;
    return code;
  }

  private spellsOutCase(): boolean {
    return this.mode('i') && !this.ignoresCase;
  }

  private mode(letter: string): boolean {
    return this.modes.includes(letter);
  }

  private skipComments(): void {
    while (this.take(/\(\?#[^)]*\)/y) || (this.mode('x') && this.take(/[\t-\r ]+|#[^\n]*/y)));
  }

  private next(): string {
    const char = String.fromCodePoint(this.text.codePointAt(this.offset) as number);
    this.offset += char.length;
    return char;
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.offset;
    const match = token.exec(this.text);
    if (match) this.offset = token.lastIndex;
    return match;
  }
}
