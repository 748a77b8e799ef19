// Lists what a Fix script can use, from the declarations of the functions. Their texts are in English.
import type { Child } from 'hono/jsx';
import { globSync } from 'tinyglobby';
import { type Example, type FixDefinition, signature } from '../../../fix/definition.ts';
import { BUILT_IN } from '../../../fix/table.ts';
import { readableJson } from '../../../playground/worker/readable-json.ts';
import { packageFile } from '../../../support/package.ts';
import type { DataRecord } from '../../../support/record.ts';
import type { PlaygroundTexts } from '../text/playground.ts';

const OPENERS = { function: '', condition: 'if ', bind: 'do ' };
const BUNDLED = globSync('**/*.{fix,csv}', { cwd: packageFile('fixes') }).sort();

export function fixReference(t: PlaygroundTexts): Child {
  return (
    <div class="band">
      <div class="band-head">
        <h2>{t.reference}</h2>
        <input id="find" class="needs-script" type="search" placeholder={t.find} aria-label={t.find} hidden />
      </div>
      <p id="none-found" class="note" hidden>
        {t.noneFound}
      </p>
      <div id="reference">
        {BUILT_IN.map(({ title, definitions }) => (
          <section>
            <h3 lang="en">{title}</h3>
            <div>{definitions.map((definition) => entry(definition, t))}</div>
          </section>
        ))}
      </div>
    </div>
  );
}

export function bundledFiles(t: PlaygroundTexts): Child {
  return (
    <div class="band">
      <div class="band-head">
        <h2>{t.files}</h2>
        <span class="note">{t.filesNote}</span>
      </div>
      <ul class="plain files">
        {BUNDLED.map((name) => (
          <li>
            <code>{name}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}

function entry(definition: FixDefinition, t: PlaygroundTexts): Child {
  const { kind, summary, aliases = [], options = {} } = definition;
  return (
    <details data-aliases={aliases.join(' ')}>
      <summary lang="en">
        <code>{OPENERS[kind] + signature(definition)}</code> <span>{withCode(summary)}</span>
      </summary>
      <div>
        {aliases.length > 0 && <p>{withCode(`${t.aliases} \`${aliases.join('`, `')}\`.`)}</p>}
        {Object.entries(options).map(([name, meaning]) => (
          <p lang="en">{withCode(`\`${name}\`: ${meaning}`)}</p>
        ))}
        {example(definition.example, t)}
      </div>
    </details>
  );
}

function example({ fix, input, result, message, files, stores }: Example, t: PlaygroundTexts): Child {
  const json = (record: DataRecord): string => readableJson([record]);
  const named = Object.entries(files ?? {}).map(([name, text]) => `\n\n# ${name}\n${text.trim().replace(/^/gm, '# ')}`);
  const after = [result === null ? t.words.kinds.rejected : result && json(result), message].filter(Boolean);
  const steps = [
    [t.before, json(input)],
    [t.script, fix + named.join('')],
    [t.after, after.join('\n')],
  ];
  return (
    <>
      <div class="steps">
        {steps.map(([caption, text]) => (
          <figure>
            <figcaption>{caption}</figcaption>
            <pre>{text}</pre>
          </figure>
        ))}
      </div>
      {/* The playground has no files or stores but the bundled ones. */}
      {!files && !stores && (
        <button
          type="button"
          class="link needs-script"
          data-work={JSON.stringify({ records: json(input), script: `${fix}\n` })}
          hidden
        >
          {t.tryIt}
        </button>
      )}
    </>
  );
}

function withCode(text: string): Child {
  return text.split('`').map((part, i) => (i % 2 ? <code>{part}</code> : part));
}
