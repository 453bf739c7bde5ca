import fc from 'fast-check';
import { expect, it } from 'vitest';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { traceText } from '@/lib/analysis/trace';
import { prepareWhatIf } from '@/lib/analysis/what-if/base';
import { quickWhatIf } from '@/lib/analysis/what-if/what-if';
import { withArrivalThreshold } from '@/lib/core/policy/arrival-threshold';
import { PRESETS } from '@/lib/agent/presets';
import { totalsOf } from '@/lib/core/session/totals';
import { allText, call, fetchLog, handlesIn, runScript, say, TASK } from '../agent/harness';
import { burying, filler, quickReplayOf, Recording } from './recording';

/** A preset's readers with any of the presets' rules, in any order, at any threshold. */
const anyPolicy = fc
  .tuple(
    fc.constantFrom(...PRESETS),
    fc.option(
      fc.shuffledSubarray(
        PRESETS.flatMap(({ rules }) => rules),
        { maxLength: 5 },
      ),
      { freq: 3 },
    ),
    fc.nat(3000),
  )
  .map(([preset, rules, tokens]) =>
    withArrivalThreshold({ ...preset, rules: rules ?? preset.rules }, tokens),
  );

const fact = fc.nat(5).map((number) => `pod-7d9x${number}`);
const lines = fc.oneof(fc.nat(5), fc.nat(120));
const move = fc.oneof(
  { weight: 6, arbitrary: fc.record({ shows: fact, uses: fact, lines }) },
  { weight: 3, arbitrary: fc.constantFrom('compact', 'clear', 'question', 'sub-agent', 'wait') },
);

const recordings = fc.record({
  moves: fc.array(move, { minLength: 4, maxLength: 20, size: 'max' }),
  base: fc.nat(1500),
  ratio: fc.constantFrom(0.9, 1, 1.3),
});
const settings = fc.record({
  policy: anyPolicy,
  budget: fc.integer({ min: 2500, max: 12_000 }),
  keepCompactions: fc.boolean(),
});

async function record({ moves, base, ratio }) {
  const recording = await Recording.start();
  const { thread, clock } = recording.log;
  for (const [index, move] of moves.entries()) {
    const result = thread.window.find(({ block }) => block.kind === 'result' && !block.form);
    if (move === 'compact') await recording.compact();
    else if (move === 'clear') await (result && recording.clear(result));
    else if (move === 'question') await recording.add('user', filler(30, 'another'));
    else if (move === 'sub-agent') await recording.subAgent(`agent-${index}`).exchange(filler(80));
    else if (move === 'wait') clock.elapse(600_000);
    else {
      const usage = { input: Math.round(base + ratio * thread.tokens), output: 20 };
      await recording.exchange(burying(move.shows, move.lines), { args: { pod: move.uses }, usage });
    }
  }
  await recording.answer('Done.');
  return recording;
}

it('in any replay, calls keep their results, pinned text survives, and a window fits or is said not to', async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(recordings, settings, async (plan, { policy, ...options }) => {
      const recording = await record(plan);
      const { session, overflows, sizes, needs } = await quickReplayOf(recording, policy, options);
      for (const [id, thread] of session.threads) {
        expect(thread.steps).toHaveLength(recording.session.thread(id).steps.length);
        const overflowStep = sizes[id].replayed.findIndex((size) => size > options.budget) + 1;
        expect(overflows.find((each) => each.thread === id)?.step ?? 0).toBe(overflowStep);
        for (const { number } of thread.steps) {
          const window = thread.windowAt(number).map(({ block }) => block);
          const pairs = (kind) => window.filter((block) => block.kind === kind).map(({ call }) => call.pair);
          expect(pairs('result')).toEqual(pairs('call'));
          if (id === 'main')
            expect(window.filter(({ pinned, kind }) => pinned && kind !== 'tools')).toEqual(
              pinnedOf(recording),
            );
        }
      }
      for (const { text, step, state } of needs) {
        const ranges = await traceText(session, 'main', text, session.contents);
        expect(
          ranges.find(({ fromStep, toStep }) => fromStep <= step && step <= toStep)?.state ?? 'lost',
        ).toBe(state);
        seen.add(state);
      }
      seen.add(overflows.length > 0 ? 'overflow' : 'fit');
    }),
    { numRuns: 100 },
  );
  expect(seen).toEqual(new Set(['reachable', 'lost', 'overflow', 'fit']));
});

const pinnedOf = ({ session }) =>
  session.main
    .windowAt(1)
    .slice(0, 2)
    .map(({ block }) => block);

it('the same input gives the same log, whatever was replayed before', async () => {
  await fc.assert(
    fc.asyncProperty(recordings, settings, settings, async (plan, earlier, { policy, ...options }) => {
      const { session, contents } = await record(plan);
      const base = await prepareWhatIf(session, contents);
      await quickWhatIf(base, earlier);
      await quickWhatIf(base, { ...earlier, policy });
      const warm = await quickWhatIf(base, { policy, ...options });
      const cold = await quickReplayOf(await record(plan), policy, options);
      expect(JSON.stringify(warm.session.events)).toBe(JSON.stringify(cold.session.events));
    }),
    { numRuns: 60 },
  );
});

const grepNewest = (request) =>
  call('grep_handle', { handle: handlesIn(allText(request)).at(-1), pattern: '7' });
const anyRun = fc.record({
  turns: fc.array(
    fc.oneof(
      {
        weight: 2,
        arbitrary: fc.tuple(fc.nat(99), fc.nat(300)).map(([job, lines]) => fetchLog(job, lines * 10)),
      },
      { weight: 1, arbitrary: fc.constantFrom(grepNewest, call('list_handles'), say('An answer.')) },
    ),
    { minLength: 4, maxLength: 16, size: 'max' },
  ),
  policy: anyPolicy,
  budget: fc.integer({ min: 2000, max: 10_000 }),
  questions: fc.constant([TASK, 'And then?', 'Anything else?']),
});

it('a live session under its own policy has its own windows and totals', async () => {
  await fc.assert(
    fc.asyncProperty(anyRun, async ({ turns, ...setup }) => {
      const run = await runScript(turns, { ...setup, summarise: builtInModel.summarise });
      const { recorded, replayed, sizes, overflowStep, facts } = await quickReplayOf(run, setup.policy);
      expect(replayed).toEqual({ ...totalsOf(run.session), basis: 'estimated' });
      expect(recorded).toEqual(replayed);
      expect(sizes.main.replayed).toEqual(sizes.main.recorded);
      expect(overflowStep !== null).toBe(run.stop.reason === 'overflow');
      expect(facts).toMatchObject({ reachable: 0, lost: 0 });
    }),
    { numRuns: 80 },
  );
});
