import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, describe, expect, it } from 'vitest';
import truncate from '@/lib/core/policy/presets/truncate.json';
import { startModelServer } from '../../support/model-servers/model-server';
import { expectFailure, finish, json, pathOf, spillway, start, write } from './cli';

const MATRIX = ['matrix', '--scenario', 'failing-build'];

it('gives a count of passes and mean totals, and keeps a file apart from the preset whose id it has', async () => {
  const file = write('mine.json', JSON.stringify({ ...truncate, id: 'spillway' }));
  const [cells, ...runs] = await Promise.all([
    json([...MATRIX, '--policy', 'spillway', file, '--seeds', '2']),
    ...['1', '2'].map((seed) => json(['run', 'failing-build', '--seed', seed])),
  ]);
  const [a, b] = runs.map(({ totals }) => totals);
  const means = Object.keys(a).map((name) => [
    name,
    typeof a[name] !== 'number' ? a[name] : expect.closeTo((a[name] + b[name]) / 2, 5),
  ]);
  expect(cells).toEqual([
    {
      scenario: 'failing-build',
      policy: 'spillway',
      budget: 48_000,
      runs: 2,
      passed: 2,
      totals: Object.fromEntries(means),
    },
    {
      scenario: 'failing-build',
      policy: 'mine.json',
      budget: 48_000,
      runs: 2,
      passed: 0,
      totals: expect.any(Object),
    },
  ]);
});

it('refuses wrong names and flags before it runs anything', () =>
  Promise.all([
    expectFailure([...MATRIX, 'nowhere'], 1, 'There is no scenario "nowhere"'),
    expectFailure([...MATRIX, '--seeds', '0'], 2, 'whole number from 1'),
    expectFailure([...MATRIX, '--json', '--format', 'csv'], 2, 'not both'),
    expectFailure([...MATRIX, '--budget', 'large'], 2, 'a number of tokens, or "scenario"'),
    expectFailure(['matrix', '--log', write('a.log', 'fine')], 2, '--log needs --needs'),
    expectFailure(['matrix', '--log', 'a.log', '--needs', 'gone'], 1, 'a.log does not hold "gone"'),
  ]));

it('asks what went wrong in a log of your own, and says what the table is and is not', async () => {
  const log = write(
    'job.log',
    `${'copied a file\n'.repeat(2000)}disk.c:7: error: no room\n${'copied a file\n'.repeat(2000)}`,
  );
  const { status, stdout } = await spillway([
    'matrix',
    '--log',
    log,
    '--needs',
    'no room',
    '--policy',
    'spillway',
    'codex',
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^Our imitation of Codex was made for a context limit of 200,000 tokens, so every policy here has that limit/,
  );
  expect(stdout).toMatch(/policy +your-log\n\(limit\) +200,000\nspillway +1\/1 .*\ncodex +0\/1 .*W\n/);
  expect(stdout).toContain('shows mechanisms, and is not a ranking');
});

it('keeps what is done after Ctrl-C', async () => {
  const started = start([...MATRIX, '--policy', 'truncate', '--seeds', '1000', '--out', 'part.csv']);
  await once(started.child.stderr, 'readable');
  started.child.kill('SIGINT');
  const { status, stderr } = await finish(started);
  expect(status).toBe(130);
  const [, done] = /Stopped after (\d+) of 1,000 runs/.exec(stderr);
  expect(readFileSync(pathOf('part.csv'), 'utf8')).toContain(
    `"failing-build","truncate","built-in",${done},0,0,0,`,
  );
});

describe('with a connected model', async () => {
  const server = await startModelServer('openai-compatible', { apiKey: '' });
  afterAll(() => server.close());
  const args = [
    ...MATRIX,
    '--policy',
    'spillway',
    '--model',
    'stand-in',
    '--base-url',
    server.connection.baseUrl,
  ];

  it('shows the likely cost, and calls nothing without --yes', async () => {
    const { status, stdout, stderr } = await spillway(args);
    expect({ status, stdout, calls: server.received.length }).toEqual({ status: 2, stdout: '', calls: 0 });
    expect(stderr).toMatch(/1 run with stand-in will likely cost about \$0\.\d*[1-9].*rehearsed.*--yes/s);
  });

  it('reports an error apart from failures, and saves each session', async () => {
    server.script = [{ status: 400, message: 'Not today.' }];
    const { status, stdout, stderr } = await spillway([
      ...args,
      '--seeds',
      '2',
      '--yes',
      '--json',
      '--save',
      'kept',
    ]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/seed 1: error.*Not today/);
    expect(JSON.parse(stdout)).toMatchObject([{ runs: 1, passed: 1, totals: { basis: 'reported' } }]);
    expect(readdirSync(pathOf('kept'))).toEqual(
      [1, 2].map((seed) => `failing-build.spillway.${seed}.spillway`),
    );
  });

  it('stops at a cap on the whole matrix, and does not count the run that it cut short', async () => {
    const { status, stdout, stderr } = await spillway([
      ...args,
      '--seeds',
      '9',
      '--yes',
      '--json',
      '--max-tokens',
      '1',
    ]);
    expect({ status, cells: JSON.parse(stdout) }).toEqual({ status: 1, cells: [] });
    expect(stderr).toContain('The limit of --max-tokens was reached. Stopped after 0 of 9 runs.');
  });
});
