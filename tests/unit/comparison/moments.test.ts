import { expect, test } from 'vitest';
import { chartsOf, chartUntil } from '@/components/compare/charts';
import { momentsOf } from '@/lib/analysis/comparison/moments';
import { sidesOf } from '@/lib/analysis/comparison/sides';
import { presetById } from '@/lib/agent/presets';
import { formatCompact } from '@/lib/core/text/format';
import { runIncident } from '../scenarios/run-incident';
import { filler, Recording, replayOf } from '../what-if/recording';

const runs = await Promise.all(
  ['none', 'truncate', 'spillway'].map((policy) => runIncident(1, policy, { eventBytes: 1_200_000 })),
);
const sides = sidesOf(runs);
const moments = momentsOf(sides);

test('the incident pauses at each side’s main move and its ending, in order', () => {
  expect(moments.map(({ kind, side }) => [kind, sides[side]?.name])).toEqual([
    ['overflow', 'Keep everything'],
    ['truncation', 'Truncate'],
    ['offload', 'Spillway'],
    ['answer', 'Truncate'],
    ['answer', 'Spillway'],
    ['end', undefined],
  ]);
  expect(moments.map(({ step }) => step).slice(0, 3)).toEqual([3, 3, 3]);
  expect(moments.at(-1)).toMatchObject({
    step: runs[2].totals.steps,
    detail: 'Only “Spillway” answered correctly. The first check that “Truncate” failed: Service at fault.',
  });
});

test('captions give the figures and words of the log', async () => {
  const [overflow, , offload, gaveUp] = moments;
  const [{ removed, inserted }] = runs[2].session.main.edits;
  expect(overflow.detail).toContain(`needs ${formatCompact(runs[0].totals.peakTokens)} tokens`);
  expect(offload.headline).toBe(
    `“Spillway” stores ${formatCompact(removed[0].block.tokens)} tokens outside the window`,
  );
  expect(offload.detail).toBe(
    `In place of the result of “get_events shop”, the model gets a short note of ${inserted[0].block.tokens} tokens, and can read the rest back.`,
  );
  expect(await runs[1].contents.text(gaveUp.quote)).toBe(runs[1].answers[0]);
});

test.each([
  'packages/web/src/features/checkout/steps/total.ts',
  'C:\\Users\\someone\\projects\\shop\\checkout\\total.ts',
])('a caption keeps the end of the path %s', async (path) => {
  const recording = await Recording.start();
  const call = { pair: recording.log.nextBlockId, id: 'id', tool: 'read_file' };
  recording.step();
  await recording.add('call', '{}', { call });
  await recording.add('result', filler(3000), { call, label: `read_file(path=${path})` });
  await recording.answer('Done.');
  const offloaded = await replayOf(recording, presetById('eager-offload'));
  const { detail } = momentsOf(sidesOf([recording, offloaded])).find(({ kind }) => kind === 'offload');
  expect(detail).toContain('“read_file …/total.ts”');
});

test('a what-if has no moments after its overflow, and no answer of its own', async () => {
  const recording = await Recording.start();
  await recording.exchange(filler(500));
  await recording.exchange(filler(1500));
  await recording.answer('Done.');
  const tight = await replayOf(recording, presetById('truncate'), { budget: 4000 });
  expect(momentsOf(sidesOf([recording, tight])).map(({ kind, side, step }) => [kind, side, step])).toEqual([
    ['overflow', 1, 2],
    ['end', undefined, 3],
  ]);
});

test('a what-if does not repeat what the harness did', async () => {
  const recording = await Recording.start();
  await recording.exchange(filler(50));
  await recording.compact();
  await recording.answer('Done.');
  const same = await replayOf(recording, presetById('none'));
  const compactions = momentsOf(sidesOf([recording, same])).filter(({ kind }) => kind === 'compaction');
  expect(same.replayed.compactions).toBe(1);
  expect(compactions).toMatchObject([{ side: 0 }]);
});

test('the answer that is shown is the first on which the sides part', async () => {
  const recordings = [await Recording.start(), await Recording.start()];
  for (const [index, recording] of recordings.entries()) {
    for (const text of ['Ready, and waiting for the data.', `It is ${index}.`, 'Bye.'])
      await recording.answer(text);
  }
  expect(momentsOf(sidesOf(recordings)).slice(0, 2)).toMatchObject([
    { headline: expect.stringContaining('answers question 2'), detail: 'It is 0.' },
    { detail: 'It is 1.' },
  ]);
});

test('an overflow does not flatten the shared scale, and a chart gives nothing later away', () => {
  const { data, scale } = chartsOf(sides, 4);
  expect(scale.ceiling).toBeLessThan(runs[0].session.budget.tokens * 1.1);
  expect(scale.range).toEqual([0, runs[2].totals.steps]);
  expect(chartUntil(data[2], 2)).toMatchObject({ lanes: [], compactions: [], wouldOverflow: undefined });
  expect(chartUntil(data[2], 3).lanes).toMatchObject([{ retrievals: [] }]);
});
