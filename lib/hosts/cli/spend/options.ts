import { InvalidArgumentError, Option, type Command } from 'commander';
import { SPEND_KEYS, type SpendKey } from '../../../analysis/spend/spending';
import { pricesOption } from '../option-values';
import type { OutputOptions } from '../terminal';
import { withAnalysisOptions, type AnalysisFlags } from './analysis-options';

export interface SpendFlags extends OutputOptions, AnalysisFlags {
  by: SpendKey;
  since?: string;
  until?: string;
  prices?: string;
}

/** Takes 2026-03-01, and 20260301 as ccusage does. */
function day(text: string): string {
  const date = /^(\d{4})(-?)(\d\d)\2(\d\d)$/.test(text) && text.replace(/^(\d{4})(\d\d)/, '$1-$2-');
  // `Date` rolls 30 February over into March.
  if (date && new Date(date).toJSON()?.startsWith(date)) return date;
  throw new InvalidArgumentError('Give a date as year, month and day, such as 2026-03-01.');
}

export function addSpendCommand(program: Command): void {
  const spend = program
    .command('spend')
    .description('show where the money went across many sessions, and what to change')
    .argument(
      '[path...]',
      "transcripts, folders or ids of recorded sessions (default: the agents' usual folders, and all recorded sessions)",
    )
    .addOption(new Option('--by <key>', 'what each row is').choices(SPEND_KEYS).default('day'))
    .option('--since <date>', 'the first day to count, in your time zone, such as 2026-03-01', day)
    .option('--until <date>', 'the last day to count', day)
    .addOption(pricesOption());
  withAnalysisOptions(spend, day).action(async (paths: string[], _, command: Command) => {
    const flags = command.optsWithGlobals<SpendFlags>();
    if (flags.since && flags.until && flags.since > flags.until) {
      command.error(`error: --since ${flags.since} is after --until ${flags.until}`);
    }
    await (await import('./command')).spend(paths, flags);
  });
}
