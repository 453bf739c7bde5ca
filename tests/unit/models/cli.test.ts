import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { PROVIDERS } from '@/lib/wire/formats';
import { checkRealModel, runWith, unpacked } from '../../live/checks';
import { startModelServer } from '../../support/model-servers/model-server';
import { expectFailure, json, pathOf, write } from '../cli/cli';

const LOG = write('app.log', `${'INFO all is well\n'.repeat(3000)}ERROR the disk is on fire\n`);
const task = ['--task', 'What failed?', '--attach', LOG];
const servers = await Promise.all(PROVIDERS.map((provider) => startModelServer(provider, { reasons: true })));
afterAll(() => Promise.all(servers.map((server) => server.close())));

describe.each(servers)('the command line, through $provider', (server) => {
  const { connection } = server;
  beforeEach(() => {
    server.script = [];
    server.received.length = 0;
  });

  // A provider sees only the pointer, so one of them is enough for the full size.
  checkRealModel(connection, server === servers[0] ? 40 : 1);

  it('shows a retry, and after a fault saves a session that can be resumed, with no key in either', async () => {
    server.script = [
      'normal',
      { status: 429, headers: { 'retry-after': '0.1' } },
      { status: 400, message: `No good: ${connection.apiKey}` },
    ];
    const failed = await runWith(connection, [...task, '--json'], { TMPDIR: pathOf('.') });
    expect(failed.status).toBe(1);
    expect(JSON.parse(failed.stdout)).toMatchObject({ stop: 'error', answer: null, totals: { steps: 1 } });
    expect(failed.stderr).toMatch(/HTTP 429.*Retry 1 in 0.1 s.\n.*No good: \[hidden\]/);
    const [, saved] = /--resume (.*)/.exec(failed.stderr);
    expect(failed.stderr + unpacked(saved)).not.toContain(connection.apiKey);

    const { stdout, status } = await runWith(connection, ['--resume', saved]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/stand-in · policy spillway.*the disk is on fire.*as the provider reported/s);
    expect(stdout).not.toContain('Built-in');
    await expectFailure(['run', '--resume', saved], 1, 'The session ran with stand-in.');
  });
});

describe('the command line', () => {
  it('chats with no files and no key', async () => {
    const server = await startModelServer('anthropic', { apiKey: '' });
    server.script = [{ text: 'Hello to you.', calls: [] }];
    const { stdout } = await runWith(server.connection, ['--task', 'Hello', '--json']);
    await server.close();
    expect(JSON.parse(stdout)).toMatchObject({ stop: 'answered', answer: 'Hello to you.' });
    expect(server.received[0].headers).not.toHaveProperty('x-api-key');
  });

  it('stops at a cap, and forks from a step under another policy', async () => {
    const capped = await json([
      'run',
      ...task,
      '--policy',
      'none',
      '--max-tokens',
      '5000',
      '--out',
      'capped.spillway',
    ]);
    expect(capped).toMatchObject({ stop: 'step-limit', totals: { steps: 1 } });
    const forked = await json(['run', '--resume', 'capped.spillway', '--step', '1', '--policy', 'spillway']);
    expect(forked).toMatchObject({ answer: expect.stringContaining('on fire'), totals: { offloads: 1 } });
  });

  it.each([
    [['run', ...task, '--model', 'some-model'], 2, '--model needs --base-url'],
    [['run', ...task, '--provider', 'anthropic'], 2, 'need --model'],
    [['run', ...task, '--model', 'some-model', '--base-url', 'not a URL'], 1, 'starts with http://'],
    [['run', ...task, '--max-cost', 'lots'], 2, 'an amount of dollars'],
    [['run', '--resume', 'capped.spillway', '--policy', 'none'], 2, 'add --step'],
  ])('refuses %j', expectFailure);
});
