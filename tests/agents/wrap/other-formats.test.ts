// Files other than a transcript, as the real agents write them. They must keep the importers' contract.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, it } from 'vitest';
import type { Session } from '@/lib/core/session/session';
import { expectContract } from '../../unit/import/contract';
import { fileOf } from '../../unit/import/open';
import { KEY, newMachine, SUB_TASK, TASK } from './machine';

const resultsOf = ({ events }: Session) =>
  events.flatMap((event) =>
    event.type === 'action' && event.block.kind === 'result'
      ? `${event.block.call.tool}${event.block.failed ? ' failed' : ''}`
      : [],
  );

const unknownIn = ({ start: { origin } }: Session) => origin.type === 'import' && origin.files[0].unknown;

it('reads what codex exec --json prints', async () => {
  const machine = await newMachine();
  const provider = `[model_providers.mine]\nname = "Mine"\nbase_url = "${machine.provider.url}/v1"\nenv_key = "MY_KEY"`;
  machine.write('home/.codex/config.toml', `model = "gpt-5.5"\nmodel_provider = "mine"\n${provider}\n`);
  machine.main.steps.push(
    () => ({ tool: 'exec_command', input: { cmd: 'wc -l short.log' } }),
    () => ({ tool: 'exec_command', input: { cmd: 'cat missing.log' } }),
    () => ({ tool: 'apply_patch', input: '*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch' }),
  );
  const flags = ['exec', '--json', '--skip-git-repo-check', '--sandbox', 'danger-full-access'];
  const { stdout } = await machine.run('codex', [...flags, TASK], { MY_KEY: KEY });

  const [session] = await expectContract('codex-exec', [fileOf('run.jsonl', stdout)]);
  expect(session.main.steps).toHaveLength(machine.main.requests.length);
  expect(resultsOf(session)).toEqual(['shell', 'shell failed', 'apply_patch']);
  expect(unknownIn(session)).toEqual({});
});

it("reads OpenCode's database, while it runs and afterwards", async () => {
  const machine = await newMachine();
  const copyStore = () =>
    machine
      .filesIn('home/.local/share/opencode')
      .filter((path) => basename(path).startsWith('opencode.db'))
      .map((path) => fileOf(basename(path), readFileSync(path)));
  let running = [];
  const shell = (command: string) => ({ tool: 'bash', input: { command, description: 'Run it' } });
  machine.main.steps.push(
    () => shell('wc -l short.log'),
    () => ({ tool: 'task', input: { description: 'Count', prompt: SUB_TASK, subagent_type: 'general' } }),
    () => ((running = copyStore()), 'Done'),
  );
  machine.sub.steps.push(() => shell('wc short.log'));
  const options = { baseURL: `${machine.provider.url}/v1` };
  await machine.run('opencode', ['run', TASK], {
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    npm_config_registry: machine.provider.url,
    ANTHROPIC_API_KEY: KEY,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options } },
    }),
  });

  expect(running.find(({ name }) => name === 'opencode.db-wal').blob.size).toBeGreaterThan(0);
  const [soFar] = await expectContract('opencode', running);
  expect(resultsOf(soFar)).toEqual(['bash', 'bash', 'task']);

  const [session, ...others] = await expectContract('opencode', copyStore());
  expect([others, unknownIn(session)]).toEqual([[], {}]);
  expect([...session.threads.values()].map(({ steps }) => steps.map(({ usage }) => usage.input))).toEqual(
    [machine.main, machine.sub].map(({ requests }) => requests.map(({ tokens }) => tokens)),
  );
});
