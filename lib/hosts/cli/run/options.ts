import { Option, type Command } from 'commander';
import { READY_SETTINGS } from '../../../agent/models/connection';
import { DEFAULT_POLICY, PRESET_DATA } from '../../../core/policy/preset-data';
import { BUILT_IN } from '../../../core/session/model-names';
import { SCENARIO_CARDS } from '../../../demo/scenarios/catalogue';
import { PROVIDERS } from '../../../wire/formats';
import type { McpFlags } from '../mcp/servers';
import { dollars, idsOf, pricesOption, wholeNumber } from '../option-values';
import type { OutputOptions } from '../terminal';
import { OWN_VARIABLE_NAMES } from './api-key';
import type { EmbeddingsFlags } from './embeddings';
import type { CapFlags } from './load-caps';
import type { ModelFlags } from './load-model';
import type { ResumeFlags } from './load-resumed';

export type RunOptions = OutputOptions &
  ModelFlags &
  CapFlags &
  EmbeddingsFlags &
  McpFlags &
  ResumeFlags & {
    seed: number;
    task?: string;
    attach?: string[];
    memory?: string;
    resume?: string;
    out?: string;
  };

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const withRunOptions = (command: Command): Command =>
  withEmbeddingsOptions(withModelOptions(withTaskOptions(command)))
    .option('--max-tokens <number>', 'stop before the run would use more tokens than this', wholeNumber(1))
    .option('--max-cost <dollars>', 'stop before the run could cost more than this', dollars)
    .addOption(pricesOption());

const withTaskOptions = (command: Command): Command =>
  command
    .addOption(
      new Option('--seed <number>', "the scenario's seed")
        .argParser(wholeNumber(0))
        .default(1)
        .conflicts(['task', 'resume']),
    )
    .option('--task <text>', 'a question, or with --resume, a follow-up')
    .option('--attach <file...>', 'files for the agent to open')
    .option('--memory <folder>', 'its .md files are memory files, and its knowledge/ folder is searched')
    .option('--mcp <command>', "an MCP server's command line, or its URL; may be repeated", repeated)
    .option(
      '--allow-tool <name>',
      'run this MCP tool without asking, though it may change things; may be repeated',
      repeated,
    )
    .option('--policy <policy>', `a JSON file, or one of: ${idsOf(PRESET_DATA)} (default: ${DEFAULT_POLICY})`)
    .option('--budget <tokens>', "the context limit (default: the scenario's, or 32,000)", wholeNumber(1))
    .option('--out <file>', 'save the session, with its payloads, as a .spillway file')
    .option('--resume <file>', 'go on with a saved session or a transcript')
    .option(
      '--run <number>',
      'with --resume: which run of a transcript that has several, from 1',
      wholeNumber(1),
    )
    .option('--step <number>', 'with --resume: fork from just before this step', wholeNumber(1));

export const withModelOptions = (command: Command): Command =>
  command
    .option('--model <name>', `the model's name on its server (default: ${BUILT_IN})`)
    .addOption(new Option('--provider <name>', "the server's API (default: by its URL)").choices(PROVIDERS))
    .option('--base-url <url>', "the server's address")
    .option(
      '--api-key-env <name>',
      `the environment variable that holds the server's key (default: none, but for each provider's own: ${OWN_VARIABLE_NAMES})`,
    )
    .option('--timeout <seconds>', 'how long the server may stay silent (default: 180)', wholeNumber(1, 300))
    .option(
      '--thinking <tokens>',
      'through Anthropic or OpenRouter, let the model reason first',
      wholeNumber(1024),
    );

export const withEmbeddingsOptions = (command: Command): Command =>
  command
    .option('--embeddings-model <name>', 'let search_handles rank by meaning too, with this model')
    .option('--embeddings-url <url>', 'its OpenAI-compatible endpoint (default: --base-url)')
    .option(
      '--embeddings-key-env <name>',
      "the variable that holds its key, if it is not the model's server",
    );

export const runUsageFault = (scenario: string | undefined, options: RunOptions): string | null =>
  taskFault(scenario, options) ?? modelFault(options);

function taskFault(scenario: string | undefined, options: RunOptions): string | null {
  const { task, attach, resume, step, policy } = options;
  if (resume === undefined && step !== undefined) return '--step needs --resume';
  if (resume === undefined && options.run !== undefined) return '--run needs --resume';
  if (options.allowTool && !options.mcp) return '--allow-tool needs --mcp';
  if (resume !== undefined && policy !== undefined && step === undefined) {
    return 'a session keeps its policy; add --step to fork it under another';
  }
  const hasOwnTask = task !== undefined || attach !== undefined || resume !== undefined;
  if (scenario !== undefined && options.memory !== undefined) return 'a scenario brings its own memory';
  if (scenario !== undefined) return hasOwnTask ? 'give a scenario, or --task or --resume, not both' : null;
  if (!hasOwnTask) return `give a scenario (${idsOf(SCENARIO_CARDS)}), --task or --resume`;
  if (attach && !task?.trim()) return '--attach needs --task, with a question about the files';
  return task?.trim() === '' ? '--task needs a question' : null;
}

export function modelFault(flags: ModelFlags & EmbeddingsFlags): string | null {
  const { model, provider, baseUrl, thinking, timeout, apiKeyEnv, embeddingsUrl } = flags;
  if (model === undefined || model === BUILT_IN) {
    if (apiKeyEnv !== undefined && !embeddingsUrl) return '--api-key-env needs --model or --embeddings-url';
    const needsModel = [provider, baseUrl, thinking, timeout].some((flag) => flag !== undefined);
    return needsModel ? '--provider, --base-url, --thinking and --timeout need --model' : null;
  }
  if (baseUrl !== undefined) return null;
  const usual = READY_SETTINGS.filter((settings) => !provider || settings.provider === provider);
  return `--model needs --base-url, such as:\n${usual.map((each) => `  ${each.baseUrl} (${each.name})`).join('\n')}`;
}
