import { InvalidArgumentError, Option, type Command } from 'commander';
import { PRESET_DATA } from '../../../core/policy/preset-data';
import { MOST_SEEDS } from '../../../demo/matrix/wording';
import { SCENARIO_CARDS } from '../../../demo/scenarios/catalogue';
import { dollars, idsOf, pricesOption, wholeNumber } from '../option-values';
import type { EmbeddingsFlags } from '../run/embeddings';
import type { CapFlags } from '../run/load-caps';
import type { ModelFlags } from '../run/load-model';
import { modelFault, withEmbeddingsOptions, withModelOptions } from '../run/options';
import type { OutputOptions } from '../terminal';

const MATRIX_FORMATS = ['table', 'markdown', 'csv'] as const;

export type MatrixFlags = OutputOptions &
  ModelFlags &
  CapFlags &
  EmbeddingsFlags & {
    scenario?: string[];
    policy?: string[];
    seeds: number;
    budget?: number | 'scenario';
    log?: string;
    needs?: string[];
    format?: (typeof MATRIX_FORMATS)[number];
    out?: string;
    save?: string;
    yes?: boolean;
  };

function budget(text: string): MatrixFlags['budget'] {
  if (text === 'scenario') return text;
  if (/^\d/.test(text)) return wholeNumber(1)(text);
  throw new InvalidArgumentError('Give a number of tokens, or "scenario".');
}

export function withMatrixOptions(command: Command): Command {
  command
    .option('--scenario <id...>', `any of: ${idsOf(SCENARIO_CARDS)} (default: all)`)
    .option('--policy <policy...>', `JSON files, or any of: ${idsOf(PRESET_DATA)} (default: all)`)
    .option('--seeds <number>', 'run seeds 1 to this', wholeNumber(1, MOST_SEEDS), 1)
    .option(
      '--budget <tokens>',
      `the context limit in every run, or "scenario" for each one's own (default: the scenario's, but 200,000 beside a preset that copies a product)`,
      budget,
    )
    .option('--log <file>', 'in place of the scenarios, ask what went wrong in a log of your own')
    .option('--needs <text...>', 'with --log: text from each line that a right answer must quote')
    .addOption(
      new Option('--format <name>', 'how to write the result (default: table)').choices(MATRIX_FORMATS),
    )
    .option('--out <file>', 'write the result to a file: .csv, .md and .json choose its format')
    .option('--save <folder>', "save each run's session there, as a .spillway file");
  withModelOptions(command)
    .option('--yes', 'with --model: accept the likely cost without being asked')
    .option(
      '--max-tokens <number>',
      'stop before the whole matrix would use more tokens than this',
      wholeNumber(1),
    )
    .option('--max-cost <dollars>', 'stop before the whole matrix could cost more than this', dollars)
    .addOption(pricesOption());
  return withEmbeddingsOptions(command);
}

export function matrixUsageFault(flags: MatrixFlags): string | null {
  if (flags.json && flags.format) return 'give --json or --format, not both';
  if (flags.needs && flags.log === undefined) return '--needs needs --log';
  if (flags.log !== undefined && !flags.needs)
    return '--log needs --needs, with text that a right answer must quote';
  if (flags.log !== undefined && flags.scenario) return 'give --log or --scenario, not both';
  if (flags.out === '') return '--out needs a file name';
  return flags.save === '' ? "--save needs a folder's name" : modelFault(flags);
}
