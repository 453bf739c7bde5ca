import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { awkwardCommand, filesystemCommand, startEverythingServer } from '@/tests/support/mcp-servers';
import { startModelServer } from '@/tests/support/model-servers/model-server';
import { call, lastText, logText, say } from '../agent/harness';
import { expectFailure, finish, pathOf, start, write } from '../cli/cli';
import { closedAfterTest, expectEnded } from './connecting';

async function startRun(servers: string[], script, provider = 'openai-compatible') {
  const model = await startModelServer(provider);
  onTestFinished(() => model.close());
  model.script = script;
  const { baseUrl, apiKey } = model.connection;
  const flags = ['--model', 'stand-in', '--provider', provider, '--base-url', baseUrl, '--json'];
  flags.push('--api-key-env', 'OPENAI_API_KEY');
  const run = start(['run', '--task', 'Why?', ...flags, ...servers.flatMap((server) => ['--mcp', server])], {
    OPENAI_API_KEY: apiKey,
  });
  return { ...run, received: model.received };
}

it.each([
  ['a file of over 10 MiB', 'openai-compatible', 400],
  ['a small file', 'anthropic', 2],
])(
  'offloads %s from one server, and calls another, for a model that is %s',
  async (_, provider, thousands) => {
    const path = pathOf(
      write('my logs/big.log', `${logText('a', 1000).repeat(thousands)}ERROR disk is full\n`),
    );
    const everything = await closedAfterTest(startEverythingServer());
    const run = await startRun(
      [filesystemCommand('my logs'), everything.url],
      [call('read_text_file', { path }), call('get-sum', { a: 2, b: 3 }), say('The disk is full.')],
      provider,
    );
    const { stdout, stderr, status } = await finish(run);

    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ stop: 'answered', totals: { offloads: 1 } });
    expect(lastText(run.received[1].request)).toMatch(
      new RegExp(`^\\[h_\\w+\\] read_text_file[^]*L${thousands}001 ERROR disk is full`),
    );
    expect(lastText(run.received[2].request)).toBe('The sum of 2 and 3 is 5.');
  },
);

it('names a command that does not exist', async () => {
  await expectFailure(
    ['run', '--task', 'Why?', '--mcp', './absent'],
    1,
    '"./absent": there is no such command.',
  );
});

it.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('leaves no server behind after %s', async (signal, status) => {
  const run = await startRun([awkwardCommand('stubborn', `${signal}.json`)], ['hang']);
  await expect.poll(() => run.received.length, { timeout: 120_000 }).toBe(1);
  run.child.kill(signal);
  expect((await finish(run)).status).toBe(status);
  await expectEnded(JSON.parse(readFileSync(pathOf(`${signal}.json`), 'utf8')));
});
