import { describe, expect, it } from 'vitest';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { traceText } from '@/lib/analysis/trace';
import { prepareWhatIf } from '@/lib/analysis/what-if/base';
import { figuresOf, mainPeaks } from '@/lib/analysis/what-if/figures';
import { keepWhatIf, whatIf } from '@/lib/analysis/what-if/what-if';
import { presetById } from '@/lib/agent/presets';
import { eventSchema } from '@/lib/core/session/events';
import { SUMMARISER_TITLE } from '@/lib/core/session/lineage';
import { Session } from '@/lib/core/session/session';
import { payloadsOf } from '@/lib/core/session/session-store';
import { totalsOf } from '@/lib/core/session/totals';
import { call, handlesIn, lastText, runScript, say, tool } from '../agent/harness';
import { burying, filler, Recording, replayOf, rules, withReader } from './recording';

const offload = { type: 'offload', over: { tokens: 500 }, pointer: 'bare' };
const truncate = { type: 'truncate', over: { tokens: 500 }, keepTokens: 100 };
const kinds = (window) => window.map(({ block }) => block.form ?? block.kind);
const moves = ({ session }) => session.main.edits.map(({ edit }) => `${edit.move} by ${edit.by}`);

async function needingAFact() {
  const recording = await Recording.start();
  const result = await recording.exchange(burying('pod-7d9x'));
  await recording.exchange('ok');
  await recording.answer('It is pod-7d9x.');
  return { recording, result };
}

describe('a needed string', () => {
  const compact = { type: 'compact', at: 0.01, keep: 0 };
  it.each([
    ['visible', 'it stays', rules()],
    ['reachable', 'it is offloaded', withReader(offload)],
    ['lost', 'it is offloaded, with no reader', rules(offload)],
    ['lost', 'it is cut out', withReader(truncate)],
    ['reachable', 'it is archived', withReader({ ...compact, archive: true })],
    ['lost', 'it is summarised', withReader(compact)],
  ])('is %s if %s, as a trace says too', async (state, _, policy) => {
    const { recording, result } = await needingAFact();
    const { facts, needs, session, replayed } = await replayOf(recording, policy, { budget: 5000 });
    expect(facts).toEqual({ visible: 0, reachable: 0, lost: 0, [state]: 1 });
    const need = { text: 'pod-7d9x', thread: 'main', step: 3, state, block: result.block.id };
    expect(needs).toEqual(state === 'visible' ? [] : [need]);
    expect(replayed.retrievals > 0).toBe(state === 'reachable');
    const ranges = await traceText(session, 'main', 'pod-7d9x', session.contents);
    expect(ranges.find(({ toStep }) => toStep === 3)?.state ?? 'lost').toBe(state);
  });

  it('is visible if a pointer quotes it', async () => {
    const recording = await Recording.start();
    await recording.exchange(`pod-7d9x\n${filler(100)}`);
    await recording.answer('It is pod-7d9x.');
    const { facts } = await replayOf(recording, withReader({ ...offload, pointer: 'preview' }));
    expect(facts).toEqual({ visible: 1, reachable: 0, lost: 0 });
  });

  it('counts once, at its worst', async () => {
    const { recording } = await needingAFact();
    await recording.answer('Yes, pod-7d9x.');
    expect((await replayOf(recording, rules(truncate))).facts).toEqual({ visible: 0, reachable: 0, lost: 1 });
  });
});

describe("a harness's edits", () => {
  async function compacting() {
    const { recording, result } = await needingAFact();
    const unseen = await recording.exchange(filler(9));
    await recording.clear(unseen, 'truncate');
    recording.edit('clear', [await recording.add('reasoning', 'Hm.')]);
    await recording.clear(result);
    await recording.answer('Nearly.');
    await recording.compact();
    await recording.answer('Done.');
    return recording;
  }

  it('are all kept, so that doing nothing changes nothing', async () => {
    const recording = await compacting();
    const result = await replayOf(recording, rules());
    expect(result.session.events.slice(1)).toEqual(recording.session.events.slice(1));
    expect(result.replayed).toEqual(result.recorded);
  });

  it('are left out only where they made room in the history', async () => {
    const result = await replayOf(await compacting(), rules(), { keepCompactions: false });
    expect(moves(result)).toEqual(['truncate by harness', 'clear by harness']);
    expect(result.session.main.edits[1].inserted).toEqual([]);
  });

  it("do not clear the policy's pointer, but compact it, with the retrievals that were needed", async () => {
    const { session } = await replayOf(await compacting(), withReader(offload));
    expect(kinds(session.main.windowAt(5))).toContain('pointer');
    expect(session.main.windowAt(5).filter(({ block }) => block.estimated)).toHaveLength(4);
    expect(kinds(session.main.windowAt(6))).toEqual(['system', 'tools', 'user', 'summary']);
  });

  it("take the place of the policy's own summary of the same history", async () => {
    const policy = rules({ type: 'compact', at: 0.3, keep: 0 });
    const result = await replayOf(await compacting(), policy, { budget: 5000 });
    expect(moves(result)).toEqual(expect.arrayContaining(['compact by policy', 'compact by harness']));
    expect(
      result.session.main
        .windowAt(6)
        .map(({ block }) => block.label)
        .slice(2),
    ).toEqual(['A summary.']);
  });

  it('keep the names of their handles', async () => {
    const { recording, result } = await needingAFact();
    const name = `h_${(await recording.contents.sha256(result.block.content)).slice(0, 4)}`;
    const saved = await recording.contents.putText('Saved.');
    recording.log.write({
      type: 'handle',
      handle: { name, title: '', source: '', path: '/tmp/out.txt', ...saved },
    });
    const { session } = await replayOf(recording, withReader(offload));
    expect([...session.handles.keys()]).toEqual([`${name}1`, name]);
  });
});

describe('a sub-agent', () => {
  it('has a window, facts and an overflow of its own', async () => {
    const recording = await Recording.start();
    await recording.exchange('ok');
    const helper = recording.subAgent('helper');
    await helper.exchange(burying('pod-7d9x'));
    await helper.answer('pod-7d9x');
    await recording.answer('Done.');
    expect((await replayOf(recording, rules(truncate))).needs).toMatchObject([{ thread: 'helper', step: 2 }]);
    expect(await replayOf(recording, rules(), { budget: 1000 })).toMatchObject({
      overflowStep: null,
      overflows: [{ thread: 'helper', step: 2 }],
    });
  });

  it("is no overflow if it only summarised the recorded window, and does not hide the main thread's peak", async () => {
    const recording = await Recording.start();
    await recording.exchange(filler(300));
    const summariser = recording.subAgent(SUMMARISER_TITLE);
    await summariser.add('user', 'Summarise.');
    summariser.step({ input: 50_000, output: 10 });
    await recording.answer('Done.');
    const result = await replayOf(recording, withReader(offload), { budget: 2000 });
    expect(result.overflows).toEqual([]);
    expect(result.notes.join(' ')).toContain('summaries are charged in both');
    const [before, after] = mainPeaks(result);
    expect(before).toBe(recording.session.main.steps[1].tokens);
    expect(after).toBeLessThan(2000);
  });
});

describe("a live session's retrieval", () => {
  const live = () =>
    runScript(
      [
        call('events'),
        (request) => call('grep_handle', { handle: handlesIn(lastText(request))[0], pattern: 'pod' }),
        say('It is pod-7d9x.'),
      ],
      {
        tools: [tool('events', () => burying('pod-7d9x'))],
        policy: { ...rules(offload), readers: ['grep_handle'] },
        summarise: builtInModel.summarise,
      },
    );

  it.each([
    ['stands if the handle is made', withReader(offload), 'visible', 1],
    ['is no retrieval if the result is in the window', rules(), 'visible', 0],
    ['does not bring back what was cut out', withReader(truncate), 'lost', 0],
    ['needs a reader', rules(offload), 'lost', 0],
  ])('%s', async (_, policy, state, retrievals) => {
    const { facts, replayed, session } = await replayOf(await live(), policy);
    expect(facts).toEqual({ visible: 0, reachable: 0, lost: 0, [state]: 1 });
    expect(replayed).toMatchObject({ steps: 3, retrievals });
    const tools = JSON.parse(await session.contents.text(session.main.window[1].block.content));
    expect(tools.map(({ name }) => name)).toEqual(['fetch', 'events', ...policy.readers]);
  });

  it('never happened if the run overflowed first, but the refused step can now be sent', async () => {
    const run = await runScript([call('events')], {
      tools: [tool('events', () => filler(300))],
      policy: rules(),
      budget: 2000,
    });
    const { overflowStep, session, notes } = await replayOf(run, withReader(offload));
    expect([overflowStep, session.stop, session.main.steps[1].refused]).toEqual([null, undefined, false]);
    expect(notes).toContain('The original overflowed at step 2, so there is nothing to replay after it.');
  });
});

describe('a what-if', () => {
  it('says how to reach the messages of a transcript that has no tool results', async () => {
    const recording = await Recording.start();
    await recording.answer('ls');
    const notes = async (rule) => (await replayOf(recording, rules(rule))).notes.join(' ');
    expect(await notes(truncate)).toContain('no tool results');
    expect(await notes({ ...truncate, userMessages: true })).not.toContain('no tool results');
  });

  it('writes nothing to the store until it is kept, and then stands alone', async () => {
    const { recording } = await needingAFact();
    const { store } = recording.contents;
    const result = await replayOf(recording, presetById('spillway'), { budget: 4000 });
    const { session, ...figures } = result;
    const stored = () => Promise.all(payloadsOf(session.events).map((id) => store.record(id)));
    expect(await stored()).toContain(undefined);
    await keepWhatIf(result, store);
    expect(await stored()).not.toContain(undefined);

    const saved = Session.from(
      JSON.parse(JSON.stringify(session.events)).map((event) => eventSchema.parse(event)),
    );
    expect(totalsOf(saved, { asOf: '2030-01-01', prices: [] })).toEqual(result.replayed);
    expect(figuresOf(saved)).toEqual(structuredClone(figures));
    await expect(prepareWhatIf(saved, recording.contents)).rejects.toThrow('itself a what-if');
  });

  it('can be cancelled', async () => {
    const { session, contents } = (await needingAFact()).recording;
    const base = await prepareWhatIf(session, contents);
    await expect(whatIf(base, { policy: rules() }, AbortSignal.abort())).rejects.toThrow('aborted');
  });
});
