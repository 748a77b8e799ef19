import { compileScripts } from '../../src/fix/compile.ts';
import { UserError } from '../../src/support/errors.ts';

/** Files held in memory, as `{name: text}`. */
export function filesOf(contents = {}) {
  return {
    read(name) {
      if (!Object.hasOwn(contents, name)) throw new UserError(`There is no file "${name}".`);
      return { path: name, text: contents[name] };
    },
    list(glob) {
      const [start, end] = glob.split('*');
      return Object.keys(contents).filter((name) => name.startsWith(start) && name.endsWith(end));
    },
  };
}

export function compile(text, { files, ...options } = {}) {
  return compileScripts([{ text, path: 'test.fix' }], { ...options, files: filesOf(files) });
}

export function run(text, record = {}, options = {}) {
  return compile(text, options).run(record);
}

/** JSON with sorted keys and with numbers as text, since Perl does not keep numbers and text apart. */
export function comparable(value) {
  return JSON.stringify(
    value,
    (_, item) => {
      if (typeof item === 'number') return String(Number.isInteger(item) ? item : Number(item.toPrecision(15)));
      if (item === undefined) return '(undefined)';
      if (item === null || typeof item !== 'object' || Array.isArray(item)) return item;
      return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
    },
    1,
  );
}
