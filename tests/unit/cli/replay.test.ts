import { expect, it } from 'vitest';
import { REFERENCE_PRICE } from '@/lib/core/session/prices';
import { burying } from '../what-if/recording';
import { expectFailure, json, spillway, write } from './cli';
import { chat } from './transcripts';

const history = chat('Which pod?', burying('pod-7d9x', 1000));
history.messages[3].content = 'It is pod-7d9x.';
const file = write('pods.json', JSON.stringify({ model: 'home-made', ...history }));

it('replay compares the two sides, and says what was lost', async () => {
  const result = await json(['replay', file, '--policy', 'truncate']);
  expect(result).toMatchObject({
    recorded: { basis: 'estimated', steps: 2 },
    replayed: { basis: 'estimated', steps: 2 },
    overflowStep: null,
    facts: { visible: 0, reachable: 0, lost: 1 },
  });
  expect(result.replayed.peakTokens).toBeLessThan(result.recorded.peakTokens);
  const { stdout } = await spillway(['replay', file, '--policy', 'truncate']);
  expect(stdout).toMatch(/cost \d+% less[^]*Lost at step 2 of main: pod-7d9x[^]*This is an estimate/);
});

it('an overflow is a result, and is not called a saving', async () => {
  const args = ['replay', file, '--policy', 'truncate', '--budget', '5000'];
  expect(await json(args)).toMatchObject({ overflowStep: 2 });
  expect((await spillway(args)).stdout).toMatch(/\n\nIt would have overflowed, at step 2/);
});

it('window gives the request under a policy, as does a saved what-if', async () => {
  const request = await json(['window', file, '--step', '2', '--policy', 'lazy-pointer']);
  expect(request.messages.find(({ role }) => role === 'tool').content).toMatch(
    /^\[h_\w+\] The output was saved/,
  );
  expect(request.tools.map((tool) => tool.function.name)).toContain('read_handle');
  await json(['replay', file, '--policy', 'lazy-pointer', '--out', 'what-if.spillway']);
  expect(await json(['window', 'what-if.spillway', '--step', '2'])).toEqual(request);
  await expectFailure(['replay', 'what-if.spillway'], 1, 'itself a what-if');
});

it('window with only a budget is as recorded, and warns if it does not fit', async () => {
  const { stdout, stderr } = await spillway(['window', file, '--step', '2', '--budget', '5000', '--json']);
  expect(JSON.parse(stdout)).toEqual(await json(['window', file, '--step', '2']));
  expect(stderr).toContain('over the context limit of 5,000 tokens');
});

it('prices come from a file, whose faults are named', async () => {
  const price = { ...REFERENCE_PRICE, match: ['home-made'], input: 0, output: 0, cacheWrite: 0 };
  const table = (prices) => write('prices.json', JSON.stringify({ asOf: '2027-01-01', prices }));
  expect((await json(['replay', file, '--prices', table([price])])).recorded.costUsd).toBe(0);
  await expectFailure(
    ['replay', file, '--prices', table([{ ...price, input: 'free' }])],
    1,
    'prices.0.input',
  );
  await expectFailure(['replay', file, '--policy', 'nonesuch'], 1, 'There is no preset "nonesuch"');
  await expectFailure(['replay', file, '--budget', '0'], 2, 'whole number');
});
