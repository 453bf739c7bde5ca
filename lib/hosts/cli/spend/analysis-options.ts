// The options of `spend` that rank policies, compare two groups of sessions, and write rows.
import { InvalidArgumentError, type Command } from 'commander';

export type Baseline =
  | { type: 'held-out' }
  | { type: 'before'; day: string }
  | { type: 'dates'; since: string; until: string }
  | { type: 'path'; path: string };

export interface AnalysisFlags {
  /** True if it was given with no policy after it. */
  policy?: string[] | true;
  compare?: Baseline;
  out?: string;
}

function rowsFile(path: string): string {
  if (/\.(?:parquet|csv)$/i.test(path)) return path;
  throw new InvalidArgumentError('Give a file whose name ends in .parquet or .csv.');
}

function baselineOf(text: string, day: (text: string) => string): Baseline {
  if (text === 'held-out') return { type: 'held-out' };
  const [, first, last] = /^(\d[\d-]{7,9})(?:\.\.(.*))?$/.exec(text) ?? [];
  if (!first) return { type: 'path', path: text };
  if (last === undefined) return { type: 'before', day: day(first) };
  const [since, until] = [day(first), day(last)];
  if (since > until) throw new InvalidArgumentError('Give the earlier date first.');
  return { type: 'dates', since, until };
}

/** `day` reads a date. */
export const withAnalysisOptions = (command: Command, day: (text: string) => string): Command =>
  command
    .option(
      '--policy [policy...]',
      'rank these presets or policy files by a what-if of every session (with none, the usual presets)',
    )
    .option(
      '--compare <baseline>',
      'measure against the days before DATE, the days FROM..TO, another FOLDER, or "held-out" sessions',
      (text) => baselineOf(text, day),
    )
    .option('--out <file>', 'write a row for each model call, with no text, as .parquet or .csv', rowsFile);
