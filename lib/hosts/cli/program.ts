// Each command is imported only when it runs, and nothing here loads the engine, so that start-up is quick.
import { Command, Option } from 'commander';
import { version } from '../../../package.json';
import { DEFAULT_POINTER_TOKENS } from '../../core/digest/pointer';
import { DEFAULT_POLICY, PRESET_DATA } from '../../core/policy/preset-data';
import { DEFAULT_ENCODING, ENCODINGS } from '../../core/tokens/encodings';
import { SCENARIO_CARDS } from '../../demo/scenarios/catalogue';
import { WIRE_FORMATS } from '../../wire/formats';
import type { ReplayOptions } from './commands/replay';
import type { ReportCommandOptions } from './commands/report';
import { STANDARD_STREAM } from './input';
import { matrixUsageFault, withMatrixOptions, type MatrixFlags } from './matrix/options';
import { idsOf, pricesOption, wholeNumber } from './option-values';
import { runUsageFault, withRunOptions, type RunOptions } from './run/options';
import { addWrapCommands } from './wrap/options';
import { addGatewayCommand } from './gateway/options';
import { addReaderCommands } from './readers/options';
import { addSpendCommand } from './spend/options';
import { addSessionsCommand } from './store/options';

const FILE = 'a file, or - for standard input';
const TRANSCRIPT = 'a transcript, a folder, an archive, a .spillway file or the id of a recorded session';
/** Not the workbench's port, so that a teacher can run both. */
const ROOM_PORT = 7746;

const withServerOptions = (command: Command): Command =>
  command
    .option('--port <number>', 'the port on 127.0.0.1; 0 takes any free one', wholeNumber(0, 65_535))
    .option('--no-open', 'do not start a browser');

const withThreadOptions = (command: Command): Command =>
  command
    .option('--run <number>', 'which run, where there are several, from 1', wholeNumber(1))
    .option('--thread <id>', 'which thread of the run (default: the main one)');

const withWhatIfOptions = (command: Command, defaultPolicy?: string): Command =>
  withThreadOptions(command)
    .option('--policy <policy>', `replay under a JSON file, or one of: ${idsOf(PRESET_DATA)}`, defaultPolicy)
    .option('--budget <tokens>', "replay with this context limit (default: the transcript's)", wholeNumber(1))
    .option('--no-compactions', "replay without the harness's recorded compactions");

/** `app` is the folder of the built workbench. */
export function createProgram(app: string): Command {
  const program = new Command('spillway')
    .description("A workbench for an LLM agent's context window.")
    .version(version, '--version')
    .option('--json', 'print the result as one JSON value')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  withServerOptions(program.command('serve', { isDefault: true }))
    .description('serve the workbench (the default)')
    .allowExcessArguments()
    .action(async (_, command: Command) => {
      if (command.args.length > 0) {
        const names = program.commands.map((known) => known.name()).join(', ');
        command.error(`error: unknown command '${command.args[0]}'. The commands are: ${names}.`);
      }
      await (await import('./commands/serve')).serve(app, command.optsWithGlobals());
    });

  withServerOptions(withThreadOptions(program.command('open')))
    .description('serve the workbench with a transcript open')
    .argument('<transcript...>', TRANSCRIPT)
    .option('--watch', 'follow the transcript while its agent is still writing it')
    .action(async (paths: string[], _, command: Command) => {
      await (await import('./commands/open')).open(app, paths, command.optsWithGlobals());
    });

  program
    .command('host')
    .description('serve the app to other computers on your network, with none of your sessions')
    .option('--port <number>', 'the port; 0 takes any free one', wholeNumber(0, 65_535), ROOM_PORT)
    .option('--address <address>', "listen on only this one of the computer's IP addresses")
    .action(async (_, command: Command) => {
      await (await import('./commands/host')).host(app, command.optsWithGlobals());
    });

  addWrapCommands(program, app);
  addGatewayCommand(program, app);
  addReaderCommands(program);
  addSessionsCommand(program);
  addSpendCommand(program);

  program
    .command('count')
    .description("count a file's tokens")
    .argument('<file>', FILE)
    .addOption(new Option('--encoding <name>', 'the tokenizer').choices(ENCODINGS).default(DEFAULT_ENCODING))
    .action(async (path: string, _, command: Command) => {
      await (await import('./commands/count')).count(path, command.optsWithGlobals());
    });

  program
    .command('digest')
    .description('print the pointer that would stand in for a file')
    .argument('<file>', FILE)
    .option('--max-tokens <number>', "the pointer's limit", wholeNumber(1), DEFAULT_POINTER_TOKENS)
    .action(async (path: string, _, command: Command) => {
      await (await import('./commands/digest')).digest(path, command.optsWithGlobals());
    });

  withRunOptions(program.command('run'))
    .description('run an agent on a scenario, on your own question, or on from a saved session')
    .argument('[scenario]', `one of: ${idsOf(SCENARIO_CARDS)}`)
    .action(async (scenario: string | undefined, _, command: Command) => {
      const options = command.optsWithGlobals<RunOptions>();
      const fault = outUsageFault(options) ?? runUsageFault(scenario, options);
      if (fault) command.error(`error: ${fault}`);
      await (await import('./commands/run')).run(scenario, options);
    });

  withMatrixOptions(program.command('matrix'))
    .description(
      'run scenarios under policies, over seeds, to show where each mechanism works and what it costs',
    )
    .action(async (_, command: Command) => {
      const flags = command.optsWithGlobals<MatrixFlags>();
      const fault = matrixUsageFault(flags);
      if (fault) command.error(`error: ${fault}`);
      await (await import('./commands/matrix')).matrix(flags);
    });

  withThreadOptions(program.command('inspect'))
    .description('summarise a transcript')
    .argument('<transcript>', TRANSCRIPT)
    .action(async (path: string, _, command: Command) => {
      await (await import('./commands/inspect')).inspect(path, command.optsWithGlobals());
    });

  withWhatIfOptions(program.command('window'))
    .description('print the request that the model got at a step')
    .argument('<transcript>', TRANSCRIPT)
    .requiredOption('--step <number>', 'the model call, from 1', wholeNumber(1))
    .addOption(
      new Option('--format <name>', 'whose API (default: as Spillway sent it, or else openai)').choices(
        WIRE_FORMATS,
      ),
    )
    .action(async (path: string, _, command: Command) => {
      await (await import('./commands/window')).window(path, command.optsWithGlobals());
    });

  withWhatIfOptions(program.command('replay'), DEFAULT_POLICY)
    .description(
      'estimate what another policy or context limit would have cost, and what it would have put out of reach',
    )
    .argument('<transcript>', TRANSCRIPT)
    .addOption(pricesOption())
    .option('--out <file>', 'save the what-if, with its payloads, as a .spillway file')
    .addOption(
      new Option('--rank', 'rank the usual presets, and the one that --policy names').conflicts('out'),
    )
    .action(async (path: string, _, command: Command) => {
      const options = command.optsWithGlobals<ReplayOptions>();
      if (options.rank) return (await import('./commands/rank')).rank(path, options);
      const fault = outUsageFault(options);
      if (fault) command.error(`error: ${fault}`);
      await (await import('./commands/replay')).replay(path, options);
    });

  withWhatIfOptions(program.command('trace'))
    .description('show at which steps the model could see a text, could fetch it, or had lost it')
    .argument('<transcript>', TRANSCRIPT)
    .argument('<text>', 'exact text; put -- before one that starts with a dash')
    .action(async (path: string, text: string, _, command: Command) => {
      if (text === '') command.error('error: the text to trace is empty');
      await (await import('./commands/trace')).trace(path, text, command.optsWithGlobals());
    });

  withWhatIfOptions(program.command('report'))
    .description('write one HTML file with the timeline, figures and findings, and any what-if beside them')
    .argument('<transcript>', TRANSCRIPT)
    .requiredOption('--out <file>', 'the HTML file, or - for standard output')
    .option('--title <text>', "the report's heading")
    .option('--include-text', 'quote labels and the start of each message, with likely secrets masked')
    .option('--include-notes', "include a .spillway file's notes, with likely secrets masked")
    .action(async (path: string, _, command: Command) => {
      const options = command.optsWithGlobals<ReportCommandOptions>();
      const fault = outUsageFault(options);
      if (fault) command.error(`error: ${fault}`);
      await (await import('./commands/report')).report(app, path, options);
    });

  return program;
}

function outUsageFault({ out, json }: Pick<RunOptions, 'out' | 'json'>): string | null {
  if (out === '') return '--out needs a file name';
  return out === STANDARD_STREAM && json ? '--out - and --json both need standard output' : null;
}
