import { describe, expect, it } from 'vitest';
import { stepFigures } from '@/lib/analysis/step-figures';
import { calibrate } from '@/lib/analysis/what-if/calibrate';
import { costCurve } from '@/lib/analysis/what-if/what-if';
import { prepareWhatIf } from '@/lib/analysis/what-if/base';
import { REFERENCE_PRICE } from '@/lib/core/session/prices';
import { burying, filler, Recording, replayOf, rules, withReader } from './recording';

const offload = { type: 'offload', over: { tokens: 1000 }, pointer: 'bare' };

/** At the reference price. */
const dollars = ({ written = 0, read = 0, input = 0, output = 0 }) =>
  (written * 3.75 + read * 0.3 + input * 3 + output * 15) / 1e6;

/** Windows of 100, 2,100, 4,100… tokens, of which the provider reports `report(counted)`. */
async function reporting(report, steps = 4, options = {}) {
  const recording = await Recording.start(options);
  for (let step = 0; step < steps; step++) {
    await recording.exchange(filler(50, `job${'s'.repeat(step)}`), {
      tokens: 1990,
      usage: report(100 + step * 2000),
    });
  }
  return recording;
}
const hidden = (counted) => ({ input: 20_000 + 1.5 * counted, output: 30 });

describe('calibration', () => {
  const fit = async (report, steps?) => calibrate((await reporting(report, steps)).session.main);

  it('finds the base, the ratio and the unseen output', async () => {
    expect(await fit(hidden)).toEqual({
      base: 20_000,
      ratio: 1.5,
      outputRatio: 3,
      firstHit: 0,
      caching: 'usual',
    });
  });

  it('fits no slope to two steps', async () => {
    expect(await fit(hidden, 2)).toMatchObject({ base: 20_550, ratio: 1 });
  });

  it('has no negative base', async () => {
    const { base, ratio } = await fit((counted) => ({ input: Math.max(50, counted - 620), output: 10 }));
    expect(base).toBe(0);
    expect(ratio).toBeCloseTo(10_490 / 12_400);
  });

  it('does not believe output that is less than we count', async () => {
    expect(await fit((input) => ({ input, output: 1 }))).toMatchObject({ outputRatio: 1 });
  });

  it.each([
    ['hour', { cacheRead: 0, cacheWrite: 90, cacheWriteHour: 90 }],
    ['usual', { cacheRead: 0, cacheWrite: 90 }],
    ['off', { cacheRead: 0 }],
    ['usual', {}],
  ])('sees that caching is %s from %j', async (caching, cache) => {
    expect(await fit((input) => ({ input, output: 10, ...cache }))).toMatchObject({ caching });
  });
});

describe('the cost of a what-if', () => {
  it('is by one model on both sides, with the reported cost beside them', async () => {
    const result = await replayOf(await reporting(hidden, 3), rules());
    // The requests are 20,150, 23,150 and 26,150 tokens.
    const costUsd = expect.closeTo(dollars({ written: 26_150, read: 20_150 + 23_150, output: 90 }), 5);
    expect(result.recorded).toMatchObject({
      basis: 'estimated',
      peakTokens: 26_150,
      inputTokens: 69_450,
      costUsd,
    });
    expect(result.replayed).toEqual(result.recorded);
    expect(result.reportedCostUsd).toBe(dollars({ input: 69_450, output: 90 }));
    expect(result.sizes.main.replayed).toEqual([20_150, 23_150, 26_150]);
    expect(stepFigures(result.session, result.session.main)[0]).toMatchObject({
      size: 20_150,
      unaccounted: 20_050,
      isEstimated: true,
      isReported: false,
    });
  });

  it('has one-hour writes and the first hit, as recorded', async () => {
    const usage = (counted) => ({ ...hidden(counted), cacheRead: 15_000, cacheWrite: 9, cacheWriteHour: 9 });
    const { replayed } = await replayOf(await reporting(usage, 3), rules());
    expect(replayed.costUsd).toBeCloseTo((11_150 * 6) / 1e6 + dollars({ read: 58_300, output: 90 }), 6);
  });

  it('charges each page that is read as a call and a reply, and the reader as tokens', async () => {
    const recording = await Recording.start({ systemTokens: 2000 });
    await recording.exchange(burying('pod-7d9x'), { tokens: 4000 });
    await recording.answer('It is pod-7d9x.', { tokens: 20 });
    const result = await replayOf(recording, withReader(offload));

    const [, reader, , , pointer, call] = result.session.main.windowAt(2).map(({ block }) => block.tokens);
    expect(reader).toBeGreaterThan(30);
    const first = 2100 + reader;
    const asking = first + 10 + pointer;
    const page = call + 2000;
    expect(result.recorded.costUsd).toBeCloseTo(dollars({ written: 6110, read: 2100, output: 30 }), 5);
    expect(result.replayed).toMatchObject({ steps: 2, retrievals: 2, handlesOpened: 1 });
    expect(result.replayed.costUsd).toBeCloseTo(
      dollars({ written: asking + 2 * page, read: first + 2 * asking + page, output: 30 + 2 * call }),
      5,
    );
    expect(result.replayed.costUsd).toBeGreaterThan(result.recorded.costUsd);
  });

  it('keeps what was read in the window, so a result that was read whole is not read again', async () => {
    const recording = await Recording.start();
    await recording.exchange(burying('pod-7d9x pod-8e1y pod-9f2z'), { tokens: 2000 });
    await recording.answer('pod-7d9x and pod-8e1y');
    await recording.answer('pod-9f2z and pod-7d9x');
    const { replayed, facts, needs } = await replayOf(recording, withReader(offload));
    expect(replayed.retrievals).toBe(1);
    expect(facts).toEqual({ visible: 0, reachable: 3, lost: 0 });
    expect(needs.map(({ step }) => step)).toEqual([2, 2, 3]);
  });

  it('charges for a new summary', async () => {
    const recording = await Recording.start({ budget: 1000 });
    await recording.exchange(filler(50), { tokens: 700 });
    await recording.exchange('ok', { tokens: 10 });
    await recording.answer('Done.');
    const { session, replayed, sizes } = await replayOf(
      recording,
      rules({ type: 'compact', at: 0.82, keep: 0 }),
    );
    expect(session.main.edits.map(({ step }) => step)).toEqual([3]);
    expect(replayed.inputTokens).toBe(sizes.main.replayed.reduce((a, b) => a + b) + 710);
  });

  it('decides by calibrated sizes, as the base cannot be removed', async () => {
    const recording = await reporting(hidden, 4, { budget: 28_000 });
    expect(await replayOf(recording, rules())).toMatchObject({ overflowStep: 4 });
    const { session, overflowStep } = await replayOf(recording, rules({ type: 'compact', at: 0.9, keep: 0 }));
    expect([session.main.edits[0].step, overflowStep]).toEqual([4, null]);
  });

  it('does not overflow where the provider took the same request', async () => {
    const recording = await reporting((counted) => hidden(Math.min(counted, 5000)), 4, { budget: 27_500 });
    const { sizes, overflowStep } = await replayOf(recording, rules());
    expect(sizes.main.replayed[3]).toBeGreaterThan(27_500);
    expect(overflowStep).toBeNull();
  });

  it('says when the base alone is over the budget', async () => {
    const { notes } = await replayOf(await reporting(hidden), rules(), { budget: 8000 });
    expect(notes).toContainEqual(expect.stringContaining('No policy would fit'));
  });

  it('does not look cheap when it overflows', async () => {
    const result = await replayOf(await reporting(hidden), rules(), { budget: 21_000 });
    expect(result).toMatchObject({ overflowStep: 2, replayed: result.recorded });
    expect(result.session.stop).toMatchObject({
      reason: 'overflow',
      detail: expect.stringContaining('23,150'),
    });
    expect(result.notes).toContainEqual(expect.stringContaining('over the context limit at step 2'));
  });

  it("is at the user's prices", async () => {
    const free = { ...REFERENCE_PRICE, name: 'ours', match: ['unlisted'], cacheRead: 0, cacheWrite: 0 };
    const prices = { asOf: '2027-01-01', prices: [free] };
    const { recorded, replayed, notes } = await replayOf(await reporting(hidden, 3), rules(), { prices });
    expect([recorded.costUsd, replayed.costUsd]).toEqual([dollars({ output: 90 }), dollars({ output: 90 })]);
    expect(notes).toContainEqual(
      expect.stringMatching(
        /^Both the recording and the what-if are priced at the price of 2027-01-01 for ours \(.*\$0 for cache reads/,
      ),
    );
  });

  it('is given against the threshold', async () => {
    const { session, contents } = await reporting(hidden);
    const base = await prepareWhatIf(session, contents);
    const [low, high] = await costCurve(base, { policy: rules(offload) }, [1989, 1990]);
    const { recorded } = await replayOf({ session, contents }, rules());
    expect(high).toMatchObject({
      threshold: 1990,
      costUsd: recorded.costUsd,
      hopefulCostUsd: recorded.costUsd,
    });
    expect(low.costUsd).toBeLessThan(high.costUsd);
  });
});
