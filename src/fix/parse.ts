import { didYouMean } from '../support/errors.ts';
import { FixScriptError, type Place, type Script } from './errors.ts';

export interface Argument {
  text: string;
  place: Place;
}

export interface Call {
  name: string;
  arguments: Argument[];
  place: Place;
}

interface Branch {
  condition: Call;
  /** The answer of the condition that makes the body run. */
  when: boolean;
  body: Statement[];
}

/** `unless`, `select`, `reject`, `and` and `or` are all read as an `if`. */
export type Statement =
  | { kind: 'function'; call: Call }
  | { kind: 'if'; call: Call; branches: Branch[]; otherwise: Statement[] }
  | { kind: 'bind'; call: Call; replacesRecord: boolean; body: Statement[] };

export const MAX_NESTING = 100;

const BLANK = /\s+|#[^\r\n]*/y;
const NAME = /[A-Za-z_][\w.]*/y;
const BARE = /[^\s\\,;:=>()"']+/y;
const SEPARATOR = /[,:]|=>/y;
const AND = /and\b|&&/y;
const OR = /or\b|\|\|/y;
const CLOSER = /(?:end|else|elsif)\b/y;
const KEYWORDS = ['if', 'unless', 'elsif', 'else', 'end', 'do', 'doset', 'select', 'reject'];
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', b: '\b', f: '\f', t: '\t' };

export function parseScript(script: Script): Statement[] {
  return new Parser(script).parse();
}

class Parser {
  private readonly script: Script;
  private readonly text: string;
  private offset = 0;
  private depth = 0;

  constructor(script: Script) {
    this.script = script;
    this.text = script.text;
  }

  parse(): Statement[] {
    const statements = this.statements();
    const place = this.here();
    const stray = this.take(CLOSER);
    if (stray) throw new FixScriptError(`This "${stray}" belongs to no "if" or "do". Remove it, or add one.`, place);
    return statements;
  }

  private statements(): Statement[] {
    if (this.depth++ > MAX_NESTING) this.fail(`Blocks may be nested at most ${MAX_NESTING} deep.`);
    const statements: Statement[] = [];
    for (;;) {
      while (this.take(/;/y));
      if (this.offset === this.text.length || this.sees(CLOSER)) break;
      for (const statement of this.statement()) statements.push(statement);
    }
    this.depth--;
    return statements;
  }

  private statement(): Statement[] {
    const place = this.here();
    const word = this.take(NAME) ?? this.unexpected('a function such as trim(title)');
    if (word === 'if' || word === 'unless') return [this.conditional(word, place)];
    if (word === 'do' || word === 'doset' || word === 'bind') {
      const call = this.call(`a bind after "${word}", such as list(path: subjects)`);
      const body = this.statements();
      this.end(word, place);
      return [{ kind: 'bind', call, replacesRecord: word === 'doset', body }];
    }
    if (word === 'block') {
      const body = this.statements();
      this.end(word, place);
      return body;
    }
    if (word === 'select' || (word === 'reject' && this.sees(NAME))) {
      const condition = this.call(`a condition after "${word}", such as exists(title)`);
      return [guarded(condition, word === 'reject', { name: 'reject', arguments: [], place })];
    }
    const call = this.callNamed(word, place);
    const and = this.take(AND);
    const operator = and ?? this.take(OR);
    if (operator === undefined) return [{ kind: 'function', call }];
    return [guarded(call, and !== undefined, this.call(`a function after "${operator}"`))];
  }

  private conditional(word: string, place: Place): Statement {
    const branch = (after: string): Branch => ({
      condition: this.call(`a condition after "${after}", such as exists(title)`),
      when: after !== 'unless',
      body: this.statements(),
    });
    const first = branch(word);
    const branches = [first];
    while (word === 'if' && this.take(/elsif\b/y)) branches.push(branch('elsif'));
    const otherwise = word === 'if' && this.take(/else\b/y) ? this.statements() : [];
    this.end(word, place);
    return { kind: 'if', call: first.condition, branches, otherwise };
  }

  private end(opener: string, place: Place): void {
    if (this.take(/end\b/y)) return;
    if (!this.sees(CLOSER)) throw new FixScriptError(`This "${opener}" is never closed. Add "end".`, place);
    if (opener === 'unless') this.fail('"unless" has no "else" or "elsif". Use "if", with the branches swapped.');
    this.fail(`Expected the "end" of the "${opener}" above.`);
  }

  private call(expected: string): Call {
    const place = this.here();
    return this.callNamed(this.take(NAME) ?? this.unexpected(expected), place);
  }

  private callNamed(name: string, place: Place): Call {
    if (!this.take(/\(/y)) {
      const others = KEYWORDS.filter((word) => word !== name);
      throw new FixScriptError(`Expected "(" after "${name}".${didYouMean(name, others)}`, place);
    }
    const values: Argument[] = [];
    while (!this.take(/\)/y)) {
      values.push({ place: this.here(), text: this.value() });
      if (this.take(SEPARATOR) === undefined && this.text[this.offset] !== ')') {
        this.unexpected(
          '"," or ")"',
          ` Close the brackets, or put straight quotes around text with a space or \\,;:=>()"'.`,
        );
      }
    }
    return { name, arguments: values, place };
  }

  private value(): string {
    const quote = this.text[this.offset];
    if (quote !== '"' && quote !== "'") return this.take(BARE) ?? this.unexpected('an argument or ")"');
    let end = this.offset + 1;
    for (; this.text[end] !== quote; end++) {
      if (this.text[end] === '\\') end++;
      if (end >= this.text.length || this.text[end] === '\n') {
        this.fail(`This text is not closed on its line. Add the closing ${quote}.`);
      }
    }
    const raw = this.text.slice(this.offset + 1, end);
    this.offset = end + 1;
    if (quote === "'") return raw.replaceAll("\\'", "'");
    return raw.replace(/\\(?:u([0-9A-Fa-f]{4})|([nrbft\\/"]))/g, (_, hex: string | undefined, letter: string) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
    );
  }

  private here(): Place {
    this.skipBlank();
    return { script: this.script, offset: this.offset };
  }

  private skipBlank(): void {
    for (BLANK.lastIndex = this.offset; BLANK.test(this.text); ) this.offset = BLANK.lastIndex;
  }

  private sees(token: RegExp): boolean {
    this.skipBlank();
    token.lastIndex = this.offset;
    return token.test(this.text);
  }

  private take(token: RegExp): string | undefined {
    if (!this.sees(token)) return undefined;
    const text = this.text.slice(this.offset, token.lastIndex);
    this.offset = token.lastIndex;
    return text;
  }

  private unexpected(expected: string, remedy = ''): never {
    const found = /^\S{1,20}/.exec(this.text.slice(this.here().offset))?.[0];
    const hint = found?.startsWith('//') ? ' A comment starts with #, and a URL needs quotes.' : remedy;
    this.fail(`Expected ${expected}, but found ${found ? `"${found}"` : 'the end of the script'}.${hint}`);
  }

  private fail(problem: string): never {
    throw new FixScriptError(problem, this.here());
  }
}

function guarded(condition: Call, when: boolean, call: Call): Statement {
  const body: Statement[] = [{ kind: 'function', call }];
  return { kind: 'if', call: condition, branches: [{ condition, when, body }], otherwise: [] };
}
