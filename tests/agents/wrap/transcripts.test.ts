// Each agent runs by itself. The window that we rebuild from its transcript must be the request that the provider got.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadCounter } from '@/lib/core/tokens/counter';
import { readTools } from '@/lib/wire/parts';
import { ROOT } from '@/scripts/support/commands.js';
import type { ProviderRequest } from '../../support/strict-provider/dialect';
import { fileAt, open } from '../../unit/import/open';
import { KEY, newMachine, SUB_TASK, TASK, type Machine } from './machine';

const MOST_UNACCOUNTED = 0.05;
const RULE = 'Always be kind to the build.';
const FILE_SERVER = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const counter = await loadCounter();
const count = (text: string) => counter.measure(new TextEncoder().encode(text)).tokens;

/** What the provider shows the model of a request. A deferred tool shows only once a result refers to it. */
function promptOf({ system, tools, items }: ProviderRequest) {
  const references = JSON.stringify(items.map(({ source }) => source.content));
  const definitions = tools
    .map(({ definition }) => definition)
    .filter(({ name, defer_loading }) => !defer_loading || references.includes(`"tool_name":"${name}"`));
  const messages = items.filter(({ kind }) => kind !== 'reasoning').map(({ text }) => text);
  return { system, messages, definitions };
}

/** Holds each step of the session against its request, and returns the session. */
async function compare(
  machine: Machine,
  paths: string[],
  { recordsTools = true, recordsSystem = true } = {},
) {
  const { session, contents, origin } = await open(...(await Promise.all(paths.map(fileAt))));
  // A record that we do not know means that the format has moved.
  expect(origin.files.map(({ unknown, skipped }) => [unknown, skipped])).toEqual(
    origin.files.map(() => [{}, []]),
  );

  const shares: number[] = [];
  for (const [index, thread] of [...session.threads.values()].entries()) {
    const { requests } = index === 0 ? machine.main : machine.sub;
    expect(thread.steps).toHaveLength(requests.length);
    for (const { number } of thread.steps) {
      const { system, messages, definitions } = promptOf(requests[number - 1]);
      const texts = recordsSystem ? [system, ...messages] : messages;
      const blocks = thread
        .windowAt(number)
        .flatMap(({ block }) => (block.kind === 'reasoning' ? [] : block));
      const window = (await Promise.all(blocks.map(({ content }) => contents.text(content)))).join('\n');
      const where = `${thread.id}, step ${number}`;

      const lines = texts.flatMap((text) => text.split('\n'));
      expect(
        lines.filter((line) => !window.includes(line.trim())),
        where,
      ).toEqual([]);
      const tools = readTools(recordsTools ? definitions : []);
      expect(
        tools.filter((tool) => !window.includes(JSON.stringify(tool))),
        where,
      ).toEqual([]);

      const ours = blocks.reduce((total, { tokens }) => total + tokens, 0);
      const textTokens = count(texts.join('\n'));
      const sent = count([system, ...messages].join('\n')) + count(JSON.stringify(definitions));
      expect(Math.abs(1 - ours / (recordsTools ? sent : textTokens)), where).toBeLessThan(MOST_UNACCOUNTED);
      shares.push(1 - ours / sent);
    }
  }
  const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
  console.log(
    `Unaccounted in ${shares.length} steps: ${percent(Math.min(...shares))} to ${percent(Math.max(...shares))}`,
  );
  return session;
}

const movesOf = (session) => session.main.edits.map(({ edit }) => edit.move);

describe("Claude Code's transcript", () => {
  it('gives the exact window through a loaded tool, a sub-agent, a resume and a compaction', async () => {
    const machine = await newMachine();
    machine.write('project/CLAUDE.md', RULE);
    machine.provider.settings.bindsReasoning = false;
    const servers = {
      mcpServers: { files: { command: process.execPath, args: [FILE_SERVER, machine.path('project')] } },
    };
    const run = (...args: string[]) =>
      machine.run(
        'claude',
        [...args, '-p', '--mcp-config', JSON.stringify(servers), '--allowedTools', 'Bash'],
        {
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
          ENABLE_TOOL_SEARCH: 'true',
          CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1',
          ANTHROPIC_API_KEY: KEY,
          ANTHROPIC_BASE_URL: machine.provider.url,
        },
      );
    const call = (tool: string, input: object) => () => ({ tool, input });
    machine.main.steps.push(
      call('Bash', { command: 'cat short.log short.log' }),
      call('Bash', { command: 'true' }),
      call('Read', { file_path: machine.path('project/limits.ts') }),
      call('ToolSearch', { query: 'select:mcp__files__list_directory', max_results: 1 }),
      call('Agent', {
        description: 'Count',
        prompt: SUB_TASK,
        subagent_type: 'general-purpose',
        run_in_background: false,
      }),
    );
    machine.sub.steps.push(call('Bash', { command: 'wc short.log' }));
    await run(TASK);
    await run('Go on', '--continue');
    await run('/compact', '--continue');
    machine.main.steps.push(call('Bash', { command: 'ls' }));
    await run('And more', '--continue');

    const session = await compare(
      machine,
      machine.filesIn('home/.claude/projects').filter((path) => path.endsWith('.jsonl')),
    );
    expect([session.threads.size, movesOf(session)]).toEqual([2, ['compact']]);
  });
});

describe("Codex's transcript", () => {
  async function start(settings: string) {
    const machine = await newMachine();
    machine.write('project/AGENTS.md', RULE);
    const provider = `[model_providers.mine]\nname = "Mine"\nbase_url = "${machine.provider.url}/v1"\nenv_key = "MY_KEY"`;
    machine.write('home/.codex/config.toml', `${settings}\nmodel_provider = "mine"\n${provider}\n`);
    const flags = ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access'];
    const run = (...args: string[]) => machine.run('codex', [...flags, ...args], { MY_KEY: KEY });
    return { machine, run, paths: () => machine.filesIn('home/.codex/sessions') };
  }

  it('gives the exact window through a sub-agent, a resume and a compaction', async () => {
    const { machine, run, paths } = await start('');
    const shell = (cmd: string) => () => ({
      tool: 'exec',
      input: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)`,
    });
    machine.main.steps.push(
      shell('cat short.log'),
      () => ({ tool: 'spawn_agent', input: { task_name: 'count', message: SUB_TASK, fork_turns: 'none' } }),
      () => ({ tool: 'wait_agent', input: {} }),
    );
    machine.sub.steps.push(shell('wc short.log'));
    await run(TASK);
    await run('resume', '--last', '-c', 'model_auto_compact_token_limit=16000', 'Go on');

    const session = await compare(machine, paths());
    expect([session.threads.size, movesOf(session)]).toEqual([2, ['compact']]);
  });

  it('gives all but the built-in tools for an older model, whose tools it does not record', async () => {
    const { machine, run, paths } = await start('model = "gpt-5.5"');
    machine.main.steps.push(() => ({ tool: 'exec_command', input: { cmd: 'cat short.log short.log' } }));
    await run(TASK);
    await compare(machine, paths(), { recordsTools: false });
  });
});

describe("OpenCode's database", () => {
  it('gives every message through a sub-agent, a resume and a compaction, but no system text or tools', async () => {
    const machine = await newMachine();
    machine.provider.settings.bindsReasoning = false;
    const run = (context: number, ...args: string[]) =>
      machine.run('opencode', ['run', ...args], {
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        npm_config_registry: machine.provider.url,
        ANTHROPIC_API_KEY: KEY,
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          model: 'anthropic/claude-sonnet-4-5',
          provider: {
            anthropic: {
              options: { baseURL: `${machine.provider.url}/v1` },
              models: { 'claude-sonnet-4-5': { limit: { context, output: 1000 } } },
            },
          },
        }),
      });
    const shell = (command: string) => () => ({ tool: 'bash', input: { command, description: 'Run it' } });
    machine.main.steps.push(shell('cat short.log'), () => ({
      tool: 'task',
      input: { description: 'Count', prompt: SUB_TASK, subagent_type: 'general' },
    }));
    machine.sub.steps.push(shell('head -50 short.log'));
    await run(200_000, TASK);
    await run(machine.main.requests.at(-1).tokens, '--continue', 'Go on');

    const paths = machine
      .filesIn('home/.local/share/opencode')
      .filter((path) => /opencode\.db(-wal)?$/.test(path));
    const session = await compare(machine, paths, { recordsTools: false, recordsSystem: false });
    expect([session.threads.size, movesOf(session)]).toEqual([2, ['compact']]);
  });
});
