import type { Command } from 'commander';
import { count, pairs, withMapping } from './options.ts';

/** Adds the commands that look into records without changing anything. */
export function addAnalysisCommands(program: Command): void {
  const stats = withMapping(program.command('stats'))
    .description('list the fields of records with their fill rates, or count the values of one')
    .argument('[file...]', "the input (default: standard input, or with --site where the source's settings point)")
    .option('--values <path>', 'count the values at a Fix path or, in MARC, at a path such as 260a or 008/35-37')
    .option('--top <number>', 'show only the commonest values, or the fullest fields', count)
    .option('--to <format>', "table, csv or json (default: by the output's name, else table)")
    .option('--site <dir>', "read records as this site's source does")
    .action(async (files, options) => (await import('./stats.ts')).statsCommand(files, options));
  const fix = stats.options.find(({ long }) => long === '--fix');
  if (fix) fix.description = 'Fix to run before counting; may be repeated';

  withMapping(program.command('query'))
    .description('run a SPARQL query on a site, on files, or on remote endpoints and fragments')
    .argument('<query>', 'the query, a .rq file, or - for standard input')
    .argument('[file-or-url...]', 'exports, RDF, endpoints or fragments, queried as one graph (default: the site)')
    .option('--site <dir>', 'the site (default: the working directory); with files, only its settings are used')
    .option('--param <name=value>', 'a value for a parameter of a saved query; may be repeated', pairs)
    .option(
      '--to <format>',
      "table, csv, tsv, json or xml; turtle, ntriples, jsonld, rdfxml or n3 (default: by the output's name, else table on a terminal, csv in a pipe, and turtle for triples)",
    )
    .action(async (query, inputs, options) => (await import('./query.ts')).queryCommand(query, inputs, options));
}
