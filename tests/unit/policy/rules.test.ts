import { describe, expect, it } from 'vitest';
import { virtualClock } from '@/lib/core/session/clock';
import {
  allText,
  call,
  fetchLog,
  fetchLogs,
  handlesIn,
  lastText,
  logText,
  policyOf,
  runScript,
  say,
  TASK,
  together,
  tool,
} from '../agent/harness';
import { counter } from '../payload/contents';

const under = (rule, turns, setup = {}) => runScript(turns, { policy: policyOf(rule), ...setup });
const resultsOf = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
const write = (tokens: number) => call('write', { text: logText('x', tokens / 10) });
const tools = [tool('write', () => 'Written.')];

describe('offload', () => {
  const offload = (extra = {}) => ({ type: 'offload', over: { tokens: 500 }, ...extra });
  const { length } = logText(1, 100);

  it.each([
    [{ tokens: 1000 }, { tokens: 999 }, '999 tokens'],
    [{ lines: 100 }, { lines: 99 }, '99 lines'],
    [{ bytes: length }, { bytes: length - 1 }, '3,191 bytes'],
    [{ characters: length }, { characters: length - 1, tokens: 5000 }, '3,191 characters'],
    [{ shareOfBudget: 0.1 }, { shareOfBudget: 0.09 }, '9% of the context limit'],
  ])('leaves a result of exactly %j, and moves a larger one', async (at, below, limit) => {
    const run = (over) => under(offload({ over }), [fetchLog(1, 1000)], { budget: 10_000 });
    expect((await run(at)).edits).toEqual([]);
    expect((await run(below)).edits).toMatchObject([
      { edit: { move: 'offload', why: `It is over ${limit}.` } },
    ]);
  });

  it.each([
    ['digest', /^\[h_\w+\] fetch\(name=1, lines=100\).*100 lines.*Open it with grep_handle/s],
    ['digest-only', /100 lines.*This is not the content\.$/s],
    ['bare', /^\[h_\w+\] The output was saved\.$/],
  ])('writes a %s pointer', async (pointer, pattern) => {
    expect(lastText((await under(offload({ pointer }), [fetchLog(1, 1000)])).last)).toMatch(pattern);
  });

  it.each(['digest', 'preview'])('says in a %s pointer that the result also had images', async (pointer) => {
    const image = { type: 'image', bytes: 900 };
    const tools = [tool('shoot', () => ({ text: logText(1, 100), opaque: [image, image] }))];
    const { last } = await under(offload({ pointer }), [call('shoot', {})], { tools });
    expect(lastText(last)).toContain(' · plus 2 images');
  });

  it('keeps a pointer within pointerTokens', async () => {
    const { last } = await under(offload({ pointerTokens: 30 }), [fetchLog(1, 1000)]);
    expect(counter.count(lastText(last))).toBeLessThanOrEqual(30);
  });

  it.each([
    ['pointerTokens', { shareOfResult: 0.001, shareOfBudget: 1 }, 30],
    ['a share of the result', { shareOfResult: 0.06, shareOfBudget: 1 }, 60],
    ['a share of the budget', { shareOfResult: 0.5, shareOfBudget: 0.006 }, 60],
  ])('lets a pointer grow, up to %s', async (_, pointerGrowth, pointerTokens) => {
    const sizeUnder = async (rule) =>
      counter.count(lastText((await under(offload(rule), [fetchLog(1, 1000)], { budget: 10_000 })).last));
    expect(await sizeUnder({ pointerTokens: 30, pointerGrowth })).toBe(await sizeUnder({ pointerTokens }));
  });

  it("follows a tool's own setting", async () => {
    const run = (style) => under(offload({ perTool: { fetch: style } }), [fetchLog(1, 1000)]);
    expect(lastText((await run('inline')).last)).toBe(logText(1, 100));
    expect(lastText((await run('bare')).last)).toContain('The output was saved.');
  });

  it('makes no handle where the pointer would be no shorter', async () => {
    const { session, last } = await under(offload({ over: { tokens: 0 } }), [fetchLog(1, 10)]);
    expect([session.handles.size, lastText(last)]).toEqual([0, logText(1, 1)]);
  });

  it('moves user messages only if asked to, and never the task', async () => {
    const questions = [logText(1, 100), logText(2, 100)];
    expect((await under(offload(), [], { questions })).edits).toEqual([]);
    const { last } = await under(offload({ userMessages: true }), [], { questions });
    expect(last.messages[0].text).toBe(questions[0]);
    expect(lastText(last)).toMatch(/^\[h_\w+\] user message/);
  });

  it("never moves a reader's reply, not even a list of handles", async () => {
    const read = (request) => call('read_handle', { handle: handlesIn(allText(request))[0] });
    const rule = offload({ over: { tokens: 20 }, pointer: 'bare' });
    const { session } = await under(rule, [...fetchLogs(3, 1000), read, call('list_handles')]);
    expect(session.handles.size).toBe(3);
  });
});

describe('truncate', () => {
  it('keeps the head and the tail, and gives the model no way to the rest', async () => {
    const rule = { type: 'truncate', over: { tokens: 500 }, keepTokens: 200 };
    const { last, session, edits, contents } = await under(rule, [fetchLog(1, 1000)]);
    expect(lastText(last)).toMatch(/^job 1 finished step 1 in.*step 100 in time\.\s*$/s);
    expect(lastText(last)).not.toContain('step 50 ');
    expect(counter.count(lastText(last))).toBeLessThanOrEqual(200);
    expect(session.handles.size).toBe(0);
    expect(await contents.text(edits[0].removed[0].block.content)).toBe(logText(1, 100));
  });

  it('cuts user messages only if asked to, and never the task', async () => {
    const rule = { type: 'truncate', over: { tokens: 500 }, keepTokens: 200 };
    const questions = [logText(1, 100), logText(2, 100)];
    expect((await under(rule, [], { questions })).edits).toEqual([]);
    const { last } = await under({ ...rule, userMessages: true }, [], { questions });
    expect(last.messages[0].text).toBe(questions[0]);
    expect(lastText(last)).toMatch(/^job 2 finished step 1 in.*left out.*step 100 in/s);
  });
});

describe('age', () => {
  const age = (extra = {}) => ({ type: 'age', keepNewest: 2, ...extra });
  const batches = ({ edits }) => edits.map(({ step, removed }) => [step, removed.length]);

  it('turns all but the newest results into references, and loses nothing', async () => {
    const { last, session, contents } = await under(age(), fetchLogs(3, 500));
    const [reference, ...kept] = resultsOf(last);
    expect(reference).toMatch(/^\[h_\w+\] fetch\(name=1, lines=50\) · 50 lines · 500 tokens · aged out$/);
    expect(kept).toEqual([logText(2, 50), logText(3, 50)]);
    expect(await contents.text(session.handles.get(handlesIn(reference)[0]).handle.content)).toBe(
      logText(1, 50),
    );
  });

  it.each([
    ['age', 0, [2, 3, 4], /^\[h_\w+\] user message · 50 lines · 500 tokens · aged out$/],
    ['age', 2, [2, 3], /aged out$/],
    ['clear', 2, [2, 3], /^\[Old output cleared: 50 lines\.\]$/],
  ])(
    '%s, keeping %i, takes user messages if asked to, but not the task or the latest',
    async (type, keepNewest, gone, standIn) => {
      const questions = [1, 2, 3, 4, 5].map((name) => logText(name, 50));
      expect((await under({ type, keepNewest }, [], { questions })).edits).toEqual([]);
      const { last } = await under({ type, keepNewest, userMessages: true }, [], { questions });
      expect(last.messages.filter(({ role }) => role === 'user').map(({ text }) => text)).toEqual(
        questions.map((text, at) => (gone.includes(at + 1) ? expect.stringMatching(standIn) : text)),
      );
    },
  );

  it('leaves results of up to minTokens', async () => {
    expect((await under(age({ minTokens: 500 }), fetchLogs(5, 500))).edits).toEqual([]);
  });

  it('waits for a batch', async () => {
    // Each result frees 460 tokens, so a batch is three.
    expect(batches(await under(age({ batchTokens: 1000 }), fetchLogs(9, 500)))).toEqual([
      [6, 3],
      [9, 3],
    ]);
  });

  it('stops waiting when the window is full, but only if that makes enough room', async () => {
    const run = (downTo) =>
      under(age({ batchTokens: 1e6, whenFull: { at: 0.5, downTo } }), fetchLogs(6, 1000), { budget: 12_000 });
    expect((await run(0.4)).edits).toMatchObject([{ edit: { why: expect.stringContaining('passed 50%') } }]);
    expect((await run(0.1)).edits).toEqual([]);
  });

  it('breaks a warm cache only if that pays back in time, and a cold one at once', async () => {
    const run = (paybackSteps, setup = {}) => under(age({ paybackSteps }), fetchLogs(4, 1000), setup);
    expect((await run(2)).edits).toEqual([]);
    expect((await run(100)).edits[0].edit.why).toContain('pays for the broken cache');

    const clock = virtualClock(0);
    const idle = await run(2, { clock, beforeStep: async () => clock.elapse(600_000) });
    expect(idle.edits[0].edit.why).toContain('no cache to break');
  });

  it('moves long arguments only if asked to, and leaves them JSON', async () => {
    const turns = [write(500), ...fetchLogs(2, 10)];
    expect((await under(age(), turns, { tools })).edits).toEqual([]);
    const { last } = await under(age({ arguments: true }), turns, { tools });
    expect(JSON.parse(last.messages[1].calls[0].arguments).arguments).toMatch(
      /^\[h_\w+\] arguments of write/,
    );
  });

  it('gives an old reply a reference, but no handle of its own', async () => {
    const read = (request) => call('read_handle', { handle: handlesIn(allText(request))[0] });
    const { last, session } = await under(age({ keepNewest: 0 }), [
      fetchLog(1, 500),
      fetchLog(2, 10),
      read,
      fetchLog(3, 10),
    ]);
    expect(resultsOf(last)[2]).toMatch(/^\[read_handle\(handle=h_\w+\) aged out/);
    expect(session.handles.size).toBe(1);
  });
});

describe('compact', () => {
  const compact = (extra = {}) => ({ type: 'compact', at: 0.75, keep: 0.25, ...extra });
  const budget = 10_000;

  it('at its trigger, summarises all but the task and the newest turns', async () => {
    const { edits, last, summaryRequests } = await under(compact(), fetchLogs(7, 1000), { budget });
    expect(edits).toHaveLength(1);
    expect(edits[0].tokensBefore).toBeGreaterThanOrEqual(7500);
    expect(last.messages.slice(0, 2).map(({ text }) => text)).toEqual([
      TASK,
      'Summary of steps 1–5:\nSome logs were fetched.',
    ]);
    expect(resultsOf(last)).toEqual([logText(6, 100), logText(7, 100)]);
    expect(resultsOf(summaryRequests[0])).toEqual([1, 2, 3, 4, 5].map((name) => logText(name, 100)));
  });

  it('keeps the question being worked on, word for word', async () => {
    const turns = [say('Unknown.'), ...fetchLogs(7, 1000)];
    const { last, moves } = await under(compact(), turns, { budget, questions: [TASK, 'And since when?'] });
    expect(moves).toEqual(['compact']);
    expect(last.messages[2]).toEqual({ role: 'user', text: 'And since when?' });
  });

  it('cuts a summary that runs over summaryTokens, and says so', async () => {
    const summarise = async () => ({ text: logText('s', 900) });
    const { edits, last } = await under(compact({ summaryTokens: 100 }), fetchLogs(7, 1000), {
      budget,
      summarise,
    });
    expect(edits[0].edit.summaryCall.usage.output).toBeLessThanOrEqual(100);
    expect(edits[0].inserted[0].block.tokens).toBeLessThan(120);
    expect(last.messages[1].text).toContain('… [summary cut at its limit]');
  });

  it('archives what it removes behind a handle', async () => {
    const rule = compact({ archive: true, carryHandles: 0.1 });
    const { last, session, contents } = await under(rule, fetchLogs(7, 1000), { budget });
    const { handle } = session.handles.get(handlesIn(last.messages[1].text)[0]);
    expect(await contents.text(handle.content)).toContain(logText(3, 100));
  });

  it('drops the handles unless it is told to carry them', async () => {
    const policy = policyOf({ type: 'offload', over: { tokens: 2000 } }, compact());
    const { last, moves } = await runScript([fetchLog('big', 5000), ...fetchLogs(7, 1000)], {
      budget,
      policy,
    });
    expect([moves, handlesIn(allText(last))]).toEqual([['offload', 'compact'], []]);
  });
});

describe('spill', () => {
  it('offloads the largest results, and no more than it must', async () => {
    const turn = together(fetchLog(1, 2000), fetchLog(2, 4000), fetchLog(3, 3000));
    const { edits, stop } = await under({ type: 'spill' }, [turn], { budget: 8000 });
    expect(edits.flatMap(({ removed }) => removed.map(({ block }) => block.tokens))).toEqual([4000]);
    expect(stop.reason).toBe('answered');
  });

  it('offloads arguments that are too large by themselves', async () => {
    const { stop, edits } = await under({ type: 'spill' }, [write(9000)], { budget: 8000, tools });
    expect([stop.reason, edits[0].removed[0].block.kind]).toEqual(['answered', 'call']);
  });
});
