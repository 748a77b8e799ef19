import type { Command } from 'commander';
import { count, withMapping } from './options.ts';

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
}
