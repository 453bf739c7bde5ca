import { describe, expect, it } from 'vitest';
import { presetById } from '@/lib/agent/presets';
import { costRangeOf, figuresOf } from '@/lib/analysis/what-if/figures';
import { controlSentences, costVerdict } from '@/lib/analysis/what-if/verdict';
import { eventSchema } from '@/lib/core/session/events';
import { Session } from '@/lib/core/session/session';
import { casesOf } from '../../bench/going-back-cases';
import { burying, filler, Recording, replayOf, withReader } from './recording';

const offload = { type: 'offload', over: { tokens: 500 } };
const blind = { ...offload, pointer: 'bare' };
const preview = (lines: number) => ({ ...offload, pointer: 'preview', preview: { head: { lines } } });
const replies = ({ session }) =>
  [...session.blocks.values()]
    .map(({ block }) => block)
    .filter((block) => block.estimated && block.retrieval);
const tokensRead = (result) => replies(result).reduce((total, { tokens }) => total + tokens, 0);

/** Twenty results, none of which is ever quoted. */
async function neverQuoting(options = {}) {
  const recording = await Recording.start({ budget: 1e6, ...options });
  for (let step = 1; step <= 20; step++) await recording.exchange(filler(400, 'a'.repeat(step)));
  await recording.answer('Done.');
  return recording;
}

describe('the replayed agent', () => {
  it('opens every result that it is shown nothing of, and fewer as it is shown more', async () => {
    const recording = await neverQuoting();
    const opened = async (rule) => (await replayOf(recording, withReader(rule))).replayed.handlesOpened;
    expect([await opened(blind), await opened(preview(15)), await opened(preview(50))]).toEqual([20, 16, 9]);
  });

  it('goes by what a pointer shows, and not by its style or its length', async () => {
    const recording = await Recording.start();
    for (let step = 0; step < 5; step++) await recording.exchange('-=- -=-\n'.repeat(60) + filler(300));
    await recording.answer('Done.');
    expect((await replayOf(recording, withReader(preview(60)))).replayed.handlesOpened).toBe(5);
  });

  it('cannot search for a string that it has not seen, so it reads as much as real models do', async () => {
    const recording = await Recording.start({ budget: 1e6 });
    await recording.exchange(burying('pod-7d9x', 3000));
    await recording.answer('It is pod-7d9x.');
    const [unaided, aided] = [
      await replayOf(recording, withReader(blind)),
      await replayOf(recording, withReader(preview(60))),
    ];
    expect([tokensRead(unaided), unaided.replayed.retrievals]).toEqual([10_300, 6]);
    expect([tokensRead(aided), aided.replayed.retrievals]).toEqual([4500, 3]);
    expect(aided.hopefulCostUsd).toBeLessThan(aided.replayed.costUsd);
    expect(aided.wholeBlockCostUsd).toBeGreaterThan(unaided.replayed.costUsd);
  });

  it.each([
    ['opens the result whose call names the same file', 'src/pods.yaml', [], ['read_handle']],
    ['tries others first if nothing says which', '', [], ['read_handle', 'read_handle', 'read_handle']],
    ['or else searches them all', '', ['search_handles'], ['search_handles', 'read_handle']],
  ])('%s', async (_, clue, readers, calls) => {
    const recording = await Recording.start();
    await recording.exchange(burying('pod-7d9x', 30), { args: { path: 'src/pods.yaml' } });
    for (const name of ['one', 'two', 'three']) await recording.exchange(filler(60, name));
    await recording.exchange('ok');
    await recording.answer(`It is pod-7d9x ${clue}`);
    const policy = { ...withReader({ type: 'age', keepNewest: 1 }), readers: ['read_handle', ...readers] };
    expect(replies(await replayOf(recording, policy)).map(({ call }) => call.tool)).toEqual(calls);
  });
});

describe('the controls', () => {
  const ageing = withReader(
    { ...preview(50), over: { tokens: 1e5 } },
    { type: 'age', keepNewest: 1, batchTokens: 15_000 },
  );

  it('give the cost of the same policy with blind pointers', async () => {
    const recording = await neverQuoting();
    const [seeing, unseeing] = [
      await replayOf(recording, withReader(preview(50))),
      await replayOf(recording, withReader(blind)),
    ];
    expect(seeing.controls).toEqual({ blindCostUsd: unseeing.replayed.costUsd });
    expect(unseeing.controls).toEqual({});
    expect(costVerdict(seeing).text).toMatch(
      /^It would have cost \d+% less, or \d+% less on a hopeful estimate/,
    );
    expect(controlSentences(seeing)).toEqual([expect.stringMatching(/^As a check, .* \d+% more/)]);
  });

  it('take ageing out of what wrap delivers, on a model that binds its reasoning', async () => {
    const result = await replayOf(await neverQuoting({ model: 'claude-opus-5-1' }), ageing);
    const { recorded, replayed, controls } = result;
    expect(replayed.costUsd).toBeLessThan(recorded.costUsd * 0.9);
    expect(controls.wrap).toMatchObject({ refusedRules: ['age'], bindsReasoning: true });
    expect(controls.wrap.costUsd).toBeGreaterThan(recorded.costUsd);
    expect(controlSentences(result).at(-1)).toMatch(
      /“age” rule, which would take off \$.*discards its later reasoning/,
    );
  });

  it('leave it in on another model, and say what is left without it', async () => {
    const { controls, recorded } = await replayOf(await neverQuoting({ model: 'claude-opus-4-5' }), ageing);
    expect(controls.wrap).toBeUndefined();
    expect(controls.onArrivalCostUsd).toBeGreaterThan(recorded.costUsd);
  });
});

it('a what-if that an earlier release saved keeps its range, and says that it flatters', async () => {
  const { session, replayed, wholeBlockCostUsd } = await replayOf(await neverQuoting(), presetById('live'));
  const events = JSON.parse(JSON.stringify(session.events));
  const { comparison } = events[0].origin;
  delete comparison.hopefulCostUsd;
  delete comparison.controls;
  const figures = figuresOf(Session.from(events.map((event) => eventSchema.parse(event))));
  expect(costRangeOf(figures).toSorted()).toEqual([replayed.costUsd, wholeBlockCostUsd].toSorted());
  expect(figures.notes[0]).toContain('the saving is too high');
});

it('the measurement of going back follows a saved file, and stops when the model moves on', async () => {
  const recording = await Recording.start();
  const saved = (name) => `<persisted-output>\nOutput too large (40KB). Full output saved to: /tmp/${name}\n`;
  await recording.exchange(saved('a1.txt'), { args: { command: 'make' } });
  await recording.exchange('error', { args: { command: 'grep error /tmp/a1.txt' }, tokens: 70 });
  await recording.exchange(saved('b2.txt'), { args: { command: 'ls -R' } });
  for (const command of ['pwd', 'date', 'cat /tmp/b2.txt'])
    await recording.exchange('ok', { args: { command } });
  expect(await casesOf(recording.session, recording.contents)).toMatchObject([
    { shown: 'preview', tokens: 10_240, calls: 1, read: 70 },
    { shown: 'preview', calls: 0, read: 0 },
  ]);
});
