import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { describeGaps } from '@/lib/analysis/spend/gaps';
import { priceSessions } from '@/lib/analysis/spend/price-sessions';
import { rowsBy, totalsOf } from '@/lib/analysis/spend/rows';
import { summariseSession } from '@/lib/analysis/spend/summarise-session';
import { Session } from '@/lib/core/session/session';
import { chat } from '../cli/transcripts';
import { chain, prompt } from '../import/claude-lines';
import { count, header, line, said } from '../import/codex-lines';
import { fileOf, jsonl, open } from '../import/open';
import { listing, spendOf, START, step } from './summaries';

const callsBySession = ({ sessions }) =>
  Object.fromEntries(sessions.map((each) => [each.summary.id, each.modelCalls]));

it('splits the total by kind of token, at list prices', async () => {
  const { totals } = await spendOf({ 'a.jsonl': listing() });
  expect(totals).toEqual({
    sessions: 1,
    modelCalls: 3,
    inputTokens: 34_020,
    cachedTokens: 22_000,
    cacheWriteTokens: 12_020,
    outputTokens: 30,
    costUsd: expect.closeTo(0.052125, 9),
    costs: {
      cacheRead: expect.closeTo(0.0066, 9),
      cacheWrite: expect.closeTo(0.045075, 9),
      freshInput: 0,
      output: expect.closeTo(0.00045, 9),
    },
  });
});

describe('a call counts once', () => {
  it('in a copy, a packed copy and a copy that was made half-way', async () => {
    const files = {
      'old/a.jsonl': listing().slice(0, 4),
      'x/a.jsonl': listing(),
      'y/a.jsonl.gz': gzipSync(jsonl(listing())),
    };
    expect(callsBySession(await spendOf(files))).toEqual({ 'x/a.jsonl': 3 });
  });

  it('at its full output, if a copy was made during its response', async () => {
    const early = JSON.parse(JSON.stringify(listing()).replaceAll('"output_tokens":10', '"output_tokens":1'));
    const { totals } = await spendOf({ 'backup/a.jsonl': early, 'now/a.jsonl': listing() });
    expect(totals).toMatchObject({ modelCalls: 3, outputTokens: 30 });
  });

  it('in a resumed session, which keeps only its own calls and the cost of carrying the old result', async () => {
    const more = [prompt('Again.'), step('b1', 60, [12_020, 20])].map((each) => ({
      ...each,
      sessionId: 'b',
    }));
    const found = await spendOf({
      '1-resumed.jsonl': [...listing(), ...more],
      '2-original.jsonl': listing(),
    });
    expect(callsBySession(found)).toEqual({ '2-original.jsonl': 3, '1-resumed.jsonl': 1 });
    expect(found.sessions[1]).toMatchObject({
      userTurns: 1,
      results: [{ count: 0, costUsd: expect.closeTo(0.0006, 4) }],
    });
  });

  it('in a fork that is shorter than its original, and later', async () => {
    const fork = chain(...listing().slice(0, 3), step('b1', 600, [10_000, 2000]));
    const found = await spendOf({
      '1-fork.jsonl': fork.map((each) => ({ ...each, sessionId: 'b' })),
      '2-original.jsonl': listing(),
    });
    expect(callsBySession(found)).toEqual({ '2-original.jsonl': 3, '1-fork.jsonl': 1 });
  });

  it("in a sub-agent's file and its parent's progress lines, with or without that file", async () => {
    const helper = chain(prompt('Look.'), step('h1', 2, [0, 700])).map((each) => ({
      ...each,
      isSidechain: true,
      agentId: 'h',
      sessionId: 'a',
    }));
    const main = [
      ...listing(),
      { type: 'progress', data: { type: 'agent_progress', agentId: 'h', message: helper[1] } },
    ];
    const [both, alone] = [
      await spendOf({ 'a.jsonl': main, 'a/subagents/agent-h.jsonl': helper }),
      await spendOf({ 'a.jsonl': main }),
    ];
    expect([both.totals, both.sessions[0].gaps]).toMatchObject([{ sessions: 1, modelCalls: 4 }, []]);
    expect([alone.totals, alone.sessions[0].gaps]).toEqual([both.totals, ['missing-sub-agent']]);
  });

  it('in a transcript and a recording of the same run, which knows the policy', async () => {
    const { events, contents } = await open(fileOf('a.jsonl', jsonl(listing())));
    const recorded = events.map((event) => ({ ...event, time: event.time && event.time - 4000 }));
    Object.assign(recorded[0], {
      origin: { type: 'live', agent: 'claude', via: 'gateway' },
      policy: { id: 'live' },
    });
    const log = await summariseSession(
      Session.from(recorded),
      { id: 'log', source: { stored: 'log' } },
      contents,
    );
    const { summaries } = await spendOf({
      'a.jsonl': listing(),
      'copy/a.jsonl': listing(),
      'b.jsonl': listing('b', { lastInput: [12_000, 21] }),
    });
    const sessions = priceSessions([...summaries, log]);
    expect(totalsOf(sessions)).toMatchObject({ sessions: 2, modelCalls: 6 });
    expect(rowsBy(sessions, 'agent').map(({ key }) => key)).toEqual(['claude-code']);
    expect(rowsBy(sessions, 'policy').map(({ key, modelCalls }) => [key, modelCalls])).toEqual([
      ['none', 3],
      ['live', 3],
    ]);
  });

  it('but sessions that only look alike both count', async () => {
    const at = (seconds) =>
      chain(prompt('Hi.'), { ...step('one-id', seconds, [0, 500]), requestId: undefined });
    expect((await spendOf({ 'a.jsonl': at(0), 'b.jsonl': at(9) })).totals.modelCalls).toBe(2);
  });
});

it('counts two tries at one task that start alike and have no times', async () => {
  const { totals } = await spendOf({ 'tries.jsonl': [chat('Weather?', 'Sunny'), chat('Weather?', 'Rainy')] });
  expect(totals).toMatchObject({ sessions: 2, modelCalls: 4 });
});

describe('calls that the user took back were paid for', () => {
  it('in Claude Code', async () => {
    const lines = chain(
      prompt('A'),
      step('1', 0, [0, 100]),
      prompt('B'),
      step('2', 1, [0, 0, 1000]),
      { ...prompt('C'), parentUuid: 'line-1' },
      step('3', 2, [0, 300]),
    );
    const { sessions, totals } = await spendOf({ 'a.jsonl': lines });
    expect([totals.modelCalls, sessions[0].summary.steps]).toEqual([3, 2]);
    expect(describeGaps(sessions)).toEqual([
      expect.stringContaining('includes $0.003 for turns that the user took back'),
    ]);
  });

  const turn = (input) => [said('user', `Turn ${input}`), said('assistant', 'Done.'), count(input)];

  it('in Codex, after a rollback', async () => {
    const undo = line('event_msg', { type: 'thread_rolled_back', num_turns: 1 });
    const { totals } = await spendOf({
      'r.jsonl': [header(), ...turn(100), ...turn(200), undo, ...turn(400)],
    });
    expect(totals).toMatchObject({ modelCalls: 3, inputTokens: 700 });
  });

  it('in Codex, after a revert that goes on in a new file', async () => {
    const numbered = (lines, first) => lines.map((each, at) => ({ ...each, ordinal: first + at }));
    const base = { history_base: { thread_id: 'own', end_ordinal_exclusive: 4 } };
    const { totals } = await spendOf({
      '01/r.jsonl': numbered([header(), ...turn(100), ...turn(200)], 0),
      '02/r.jsonl': numbered([header(base), ...turn(400)], 4),
    });
    expect(totals).toMatchObject({ sessions: 1, modelCalls: 3, inputTokens: 700 });
  });

  it('in pi and Gemini CLI', async () => {
    const timestamp = new Date(START).toISOString();
    const pi = (id, parentId, input) => ({
      type: 'message',
      id,
      parentId,
      timestamp,
      message: {
        role: 'assistant',
        stopReason: 'stop',
        content: [{ type: 'text', text: 'Hi' }],
        usage: { input },
      },
    });
    const gemini = (id, input) => ({ type: 'gemini', id, timestamp, content: 'Hi', tokens: { input } });
    const { totals } = await spendOf({
      'pi/s.jsonl': [pi('a', null, 1), pi('b', 'a', 2), pi('c', 'a', 4)],
      'gemini/s.jsonl': [gemini('a', 8), gemini('b', 16), { $rewindTo: 'b' }, gemini('c', 32)],
    });
    expect(totals).toMatchObject({ modelCalls: 6, inputTokens: 63 });
  });
});

it("prices a model that has no list price at the reference price, says so, and takes the user's price", async () => {
  const files = { 'a.jsonl': jsonl(listing()).replaceAll('claude-sonnet-4-5', 'house-model') };
  const { sessions, totals } = await spendOf(files);
  expect(totals.costUsd).toBeCloseTo(0.052125, 9);
  expect(describeGaps(sessions)).toEqual([expect.stringContaining('no list price for house-model')]);
  const own = {
    name: 'ours',
    match: ['house-model'],
    input: 1,
    output: 0,
    cacheRead: 1,
    cacheWrite: 1,
    cacheWriteHour: 1,
  };
  const priced = await spendOf(files, { prices: { asOf: '2026-01-01', prices: [own] } });
  expect([priced.totals.costUsd, describeGaps(priced.sessions)]).toEqual([expect.closeTo(0.03402, 9), []]);
});

it('lists each damaged, half-written and foreign file, and counts every sound line', async () => {
  const { totals, skipped } = await spendOf({
    'cut.jsonl': jsonl(listing('cut')).slice(0, -40),
    'torn.jsonl': jsonl(listing('torn')).replace('\n', '\n{"type":"assist\n'),
    'empty.jsonl': '',
    'notes.txt': 'Buy milk.',
    'broken.gz': gzipSync('x'.repeat(999)).subarray(0, 15),
    'cut/tool-results/1.txt': 'Output that Claude Code saved.',
  });
  expect(totals).toMatchObject({ sessions: 2, modelCalls: 5 });
  expect(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]))).toEqual({
    'cut.jsonl': 'Line 6 is cut short at the end of the file. The rest of the file is counted.',
    'torn.jsonl': 'Line 2 is not a valid JSON record. The rest of the file is counted.',
    'empty.jsonl': 'It is empty.',
    'notes.txt': 'It is not a transcript in a format that Spillway reads.',
    'broken.gz': expect.stringContaining('It is a damaged archive'),
  });
});
