import { describe, expect, it } from 'vitest';
import { presetById } from '@/lib/agent/presets';
import { findingsOf } from '@/lib/analysis/findings/findings';
import { virtualClock } from '@/lib/core/session/clock';
import {
  allText,
  call,
  fetchLog,
  fetchLogs,
  handlesIn,
  logText,
  policyOf,
  runScript,
  tool,
} from '../agent/harness';
import { newContents } from '../payload/contents';
import { runIncident } from '../scenarios/run-incident';
import { draft, edit, exchange, newLog, step, swap } from '../session/log';
import { compactAll, ENCRYPTED, SAVED_PATH, savedOutput } from './harness-log';

const all = ({ session, contents = newContents() }) => findingsOf(session, contents);
const found = async (kind: string, run) => (await all(await run)).find((finding) => finding.kind === kind);
const kindsOf = async (run) => (await all(await run)).map(({ kind }) => kind);
const under = (rules, turns, { readers = undefined, replyTokens = 2000, ...setup } = {}) =>
  runScript(turns, { policy: { ...policyOf(...rules), replyTokens, ...(readers && { readers }) }, ...setup });

const offload = (extra = {}) => ({ type: 'offload', over: { tokens: 1000 }, ...extra });
const read = (endLine: number) => (request) =>
  call('read_handle', { handle: handlesIn(allText(request))[0], startLine: 1, endLine });

describe('oversized-result', () => {
  it('groups large results that stayed, and costs them by the step', async () => {
    const run = await under([], [fetchLog(1, 5010), fetchLog(2, 8000), fetchLog(3, 100)]);
    expect(await all(run)).toEqual([
      {
        kind: 'oversized-result',
        thread: 'main',
        step: 3,
        message: expect.stringMatching(
          /^2 results were kept in the window at over 5,000 tokens, and made up 9\d%/,
        ),
        evidence: [
          { step: 3, block: expect.any(Number), text: 'fetch name=2 lines=800: 8k tokens, for 2 steps.' },
          { step: 2, block: expect.any(Number), text: 'fetch name=1 lines=501: 5k tokens, for 3 steps.' },
        ],
        tokens: 8000 * 2 + 5010 * 3,
        count: 2,
        remedy: { policy: 'spillway' },
      },
    ]);
  });

  it('blames an overflow on it', async () => {
    const { message } = await found('oversized-result', under([], [fetchLog(1, 4000)], { budget: 4000 }));
    expect(message).toBe(
      '1 result was kept in the window at over 1,000 tokens, and the window overflowed at step 2.',
    );
  });

  it('is not raised at the limit, nor for a result that was offloaded', async () => {
    expect(await kindsOf(under([], [fetchLog(1, 5000)]))).toEqual([]);
    expect(await kindsOf(under([offload()], [fetchLog(1, 9000), read(5)]))).toEqual([]);
  });
});

describe('oversized-retrieval', () => {
  const reading = (lines: number) =>
    under([offload()], [fetchLog(1, 20_000), read(lines)], { replyTokens: 8000 });

  it('is raised for a reply that floods the window', async () => {
    expect(await all(await reading(500))).toMatchObject([{ kind: 'oversized-retrieval', step: 3 }]);
  });

  it('is not raised for a smaller one', async () => {
    expect(await kindsOf(reading(350))).toEqual([]);
  });
});

describe('unopened-handle', () => {
  const graded = (passed: boolean, expected: string) => ({
    grade: () => ({ passed, checks: [{ label: 'Step', expected, passed }] }),
  });

  it.each([
    [{}, 'so neither is whether the pointer was enough'],
    [graded(true, 'step 250'), 'the pointer was enough'],
    [graded(false, 'step 250'), 'An answer that the run missed was in there, so the pointer misled'],
    [graded(false, 'step 950'), 'nothing shows that the pointer misled'],
  ])('says what the grader knows (%#)', async (setup, verdict) => {
    const finding = await found('unopened-handle', under([offload()], [fetchLog(1, 5000)], setup));
    expect(finding.message).toContain(verdict);
  });

  it("is raised for a harness's saved output", async () => {
    const log = newLog();
    savedOutput(log, logText(1, 10));
    step(log);
    expect(await kindsOf(log)).toEqual(['unopened-handle']);
  });

  it('is not raised for a handle that a search quoted, nor for results that only aged', async () => {
    expect(
      await kindsOf(under([offload()], [fetchLog(1, 5000), call('search_handles', { query: 'job' })])),
    ).toEqual([]);
    expect(await kindsOf(under([{ type: 'age', keepNewest: 1 }], fetchLogs(3, 300)))).toEqual([]);
  });
});

describe('vague-pointer', () => {
  const pointing = (pointer: string) => under([offload({ pointer })], [fetchLog(1, 5000), read(5)]);

  it('quotes a pointer that says nothing', async () => {
    const { evidence } = await found('vague-pointer', pointing('bare'));
    expect(evidence[0].text).toMatch(/“\[h_\w+\] The output was saved\.” led to 1 retrieval/);
  });

  it.each(['digest-only', 'preview'])('is not raised for a %s', async (pointer) => {
    expect(await kindsOf(pointing(pointer))).toEqual([]);
  });
});

describe('no-reader', () => {
  it('is raised, alone, when handles can be listed and not read', async () => {
    const run = under([offload()], [fetchLog(1, 5000)], { readers: ['list_handles'] });
    expect(await all(await run)).toMatchObject([{ kind: 'no-reader', step: 2, tokens: 5000 }]);
  });

  it('is not raised if there is one reader, or no handle', async () => {
    expect(
      await kindsOf(under([offload()], [fetchLog(1, 5000), read(5)], { readers: ['read_handle'] })),
    ).toEqual([]);
    expect(await kindsOf(under([offload()], [fetchLog(1, 500)], { readers: [] }))).toEqual([]);
  });
});

describe('copy-not-evicted', () => {
  it('is raised in place of oversized-result', async () => {
    const run = await under([offload({ evict: false })], [fetchLog(1, 6000), fetchLog(2, 10)]);
    expect(await all(run)).toMatchObject([{ kind: 'copy-not-evicted', step: 2, tokens: 12_000 }]);
  });

  it('is not raised for a result that was seen first and then aged out', async () => {
    const run = await under([{ type: 'age', keepNewest: 1 }], [fetchLog(1, 900), fetchLog(2, 10)]);
    expect([run.session.handles.size, await kindsOf(run)]).toEqual([1, []]);
  });
});

describe('lost-handle', () => {
  const compacting = (options) =>
    under(
      [offload(), { type: 'compact', at: 0.8, ...options }],
      [fetchLog('big', 5000), ...fetchLogs(6, 900)],
      {
        readers: ['read_handle'],
        budget: 5000,
      },
    );

  it('names the compaction that dropped it', async () => {
    const run = await compacting({});
    const { index, step: at } = run.edits.find((placed) => placed.edit.move === 'compact');
    expect(await found('lost-handle', run)).toMatchObject({
      step: at,
      evidence: [{ edit: { thread: 'main', index } }],
    });
  });

  it('is not raised if the handle is carried, or is in an archive', async () => {
    expect(await found('lost-handle', compacting({ carryHandles: 0.1 }))).toBeUndefined();
    expect(await found('lost-handle', compacting({ archive: true }))).toBeUndefined();
  });

  it.each([
    ['Nothing.', {}, true],
    [`See ${SAVED_PATH}.`, {}, false],
    ['', ENCRYPTED, false],
  ])("for a harness's saved output, goes by the summary %j", async (summary, extra, isLost) => {
    const log = newLog();
    savedOutput(log, logText(1, 10));
    step(log);
    compactAll(log, summary, extra);
    expect((await kindsOf(log)).includes('lost-handle')).toBe(isLost);
  });
});

describe('pointless-offload', () => {
  const reading = (lines: number) => under([offload()], [fetchLog(1, 1200), read(lines)]);

  it('is raised for a result that was read back whole', async () => {
    expect(await kindsOf(reading(120))).toEqual(['pointless-offload']);
  });

  it('is not raised if half of it was', async () => {
    expect(await kindsOf(reading(60))).toEqual([]);
  });
});

describe('repeated-fetch', () => {
  const turns = [fetchLog(1, 400), fetchLog(2, 400), fetchLog(1, 400)];

  it('says whether the first result was still there', async () => {
    expect(await found('repeated-fetch', under([], turns))).toMatchObject({
      step: 4,
      tokens: 400,
      message: expect.stringContaining('could still see'),
    });
    const cleared = await found('repeated-fetch', under([{ type: 'clear', keepNewest: 1 }], turns));
    expect(cleared.message).toContain('after it had left the window');
  });

  it('is not raised if the result changed, even to one of the same size, nor for a small one', async () => {
    let version = 0;
    const tools = [tool('status', () => logText(++version, 40))];
    expect(await kindsOf(under([], [call('status'), call('status')], { tools }))).toEqual([]);
    expect(await kindsOf(under([], [fetchLog(1, 190), fetchLog(1, 190)]))).toEqual([]);
  });
});

describe('cache-break', () => {
  const masking = (setup = {}) => under([{ type: 'clear', keepNewest: 10 }], fetchLogs(14, 500), setup);

  it('groups the edits of masking, each of which sends ten results again', async () => {
    const { count, tokens, remedy } = await found('cache-break', masking());
    expect([count, Math.round(tokens / count / 1000), remedy]).toEqual([4, 5, { policy: 'spillway' }]);
  });

  it('is not raised for a batch that pays for itself', async () => {
    const rule = { type: 'clear', keepNewest: 2, batchTokens: 9000 };
    const run = await under([rule], [...fetchLogs(11, 1000), ...fetchLogs(8, 10)]);
    expect([run.moves, await kindsOf(run)]).toEqual([['clear'], []]);
  });

  it('is not raised if the cache had expired anyway', async () => {
    const clock = virtualClock(0);
    const slow = { now: clock.now, elapse: () => clock.elapse(400_000) };
    const run = await masking({ clock: slow, system: logText('rule', 200) });
    expect([run.moves.length, await kindsOf(run)]).toEqual([4, []]);
  });

  it.each([
    [1500, 7500],
    [9000, undefined],
  ])('believes a provider that reports a hit of %i', async (cacheRead, tokens) => {
    const log = newLog();
    const usage = { input: 9100, output: 1, cacheRead: 1500 };
    const old = log.action(draft('user', 'old', 100));
    log.action(draft('user', 'rest', 9000));
    step(log, usage);
    edit(log, 'clear', swap(log, [old]), { by: 'harness' });
    step(log, { ...usage, input: 9000, cacheRead });
    expect((await found('cache-break', log))?.tokens).toBe(tokens);
  });
});

describe('compounded-summary', () => {
  const compacted = (times: number) => {
    const log = newLog();
    for (let time = 0; time < times; time++) {
      exchange(log, 100);
      compactAll(log, 'So far.');
    }
    return log;
  };

  it('says how deep the summaries go', async () => {
    expect(await found('compounded-summary', compacted(3))).toMatchObject({
      count: 2,
      message: expect.stringContaining('through 3 summaries'),
    });
  });

  it('is not raised for one compaction', async () => {
    expect(await kindsOf(compacted(1))).toEqual([]);
  });
});

describe('findingsOf', () => {
  it('ranks by cost, and gives five pieces of evidence at most', async () => {
    const findings = await all(
      await under([], [...fetchLogs(7, 6000), fetchLog('a', 300), fetchLog('a', 300)], { budget: 99_000 }),
    );
    expect(findings.map(({ kind, count, evidence }) => [kind, count, evidence.length])).toEqual([
      ['oversized-result', 7, 5],
      ['repeated-fetch', 1, 1],
    ]);
  });

  it('does not offer the policy that ran, unless that was edited', async () => {
    const remedyUnder = async (policy) =>
      (await all(await runScript(fetchLogs(90, 140), { policy, budget: 5000 }))).find(
        ({ kind }) => kind === 'compounded-summary',
      ).remedy;
    const spillway = presetById('spillway');
    expect(await remedyUnder(spillway)).toBeUndefined();
    expect(await remedyUnder({ ...spillway, rules: presetById('summarise').rules })).toEqual({
      policy: 'spillway',
    });
  });

  it.each([
    ['spillway', undefined],
    ['none', 'oversized-result'],
    ['lazy-pointer', 'vague-pointer'],
    ['copy-only', 'copy-not-evicted'],
    ['lost-handles', 'lost-handle'],
  ])('on the incident under %s, puts first: %s', async (policy, kind) => {
    expect((await kindsOf(runIncident(1, policy, { eventBytes: 100_000 })))[0]).toBe(kind);
  });
});
