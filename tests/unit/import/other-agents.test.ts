import { describe, expect, test } from 'vitest';
import { jsonl } from './open';
import { outlineOf, usagesOf, windowOf } from './outline';
import {
  CALL,
  END,
  FAILURE,
  failuresOf,
  firstRun,
  fixture,
  RESULT,
  runOf,
  SECOND_CALL,
  SUMMARY,
  TASK,
  USAGE,
} from './sheep';

test('Amp: results, usage with the cache, a cancelled response and a summary', async () => {
  const { thread } = await runOf('amp');
  expect(outlineOf(thread)).toEqual([
    TASK,
    'step',
    CALL,
    SECOND_CALL,
    RESULT,
    FAILURE,
    'step',
    END,
    'interruption',
    'compact',
  ]);
  expect(usagesOf(thread)).toEqual([USAGE, undefined]);
  expect(failuresOf(thread)).toEqual(['No such pen']);
  expect(thread).toMatchObject({ project: '/srv/hill farm', model: 'claude-opus-4-6' });
});

describe('Droid', () => {
  test('a summary stands for the messages up to its anchor, and a notice to the user is not sent', async () => {
    const { thread } = await runOf('droid');
    expect(windowOf(thread)).toEqual([SUMMARY, END]);
    expect(outlineOf(thread).join()).not.toContain('Saved');
  });

  test('the settings name the model, and a sub-agent goes under its call', async () => {
    const { runs, thread, children, others } = await firstRun({
      'd1.settings.json': '{"assistantActiveTimeMs":1,"model":"gpt-5"}',
      'd1.jsonl': fixture('droid'),
      'd2.jsonl': jsonl([
        { type: 'session_start', id: 'd2', title: 'Pen 1', callingSessionId: 'd1', callingToolUseId: 'a' },
        { type: 'message', message: { role: 'assistant', content: '12' } },
      ]),
    });
    expect([runs.length, thread.model, others]).toEqual([1, 'gpt-5', []]);
    expect(children).toMatchObject([{ startedBy: { call: { id: 'a' } } }]);
  });
});

test('Cursor: calls with no results, of which the user is told, and sub-agents by their folder', async () => {
  const { thread, file, title, children } = await firstRun({
    'c1/c1.jsonl': fixture('cursor'),
    'c1/subagents/c2.jsonl': fixture('cursor'),
  });
  expect(outlineOf(thread).slice(1)).toEqual(['step', CALL, SECOND_CALL, 'step', END, 'interruption']);
  expect([title, children.length]).toEqual(['Count the sheep', 1]);
  expect(file.lacks).toContain('does not record what its tools returned');
});

describe('codex exec', () => {
  test('calls that overlap are one step, and a turn’s total is not taken for the size of a window', async () => {
    const { thread, file } = await runOf('codex-exec');
    expect(outlineOf(thread)).toEqual([
      ...[
        'step',
        'reasoning: Look first',
        'call shell: {"command":"count 1"}',
        'call mcp__farm__count: {"pen":2}',
      ],
      ...['result shell: 12 in the field', 'result mcp__farm__count: No such pen', 'step', END],
    ]);
    expect(failuresOf(thread)).toEqual(['No such pen']);
    expect(file.counts.peakReportedInputTokens).toBeNull();
    expect(file.lacks).toContain('2,300 input and 40 output tokens');
  });

  test('a resumed thread is one run, though its items are numbered afresh', async () => {
    const { runs, file } = await firstRun({ twice: fixture('codex-exec').repeat(2) });
    expect(runs).toHaveLength(1);
    expect(file.counts).toMatchObject({ modelCalls: 4, toolCalls: 4, toolResults: 4 });
  });
});

describe('Qwen Code', () => {
  test('follows the branch that was kept, through a compression', async () => {
    const { thread, file } = await runOf('qwen-code');
    expect(file.counts).toMatchObject({ modelCalls: 4, toolCalls: 1, toolResults: 1 });
    expect(outlineOf(thread).slice(0, 3)).toEqual([TASK, 'step', 'reasoning: Look first']);
    expect(usagesOf(thread)).toEqual([USAGE, { ...USAGE, input: 120 }]);
    expect(thread.abandoned).toMatchObject([{ usage: { input: 110 } }]);
    expect(thread.entries.find(({ type }) => type === 'edit')).toMatchObject({
      summaryUsage: { input: 130 },
    });
    expect(windowOf(thread)).toEqual([SUMMARY, 'assistant: Got it.']);
  });

  test('a damaged line does not cut off what came before it', async () => {
    const { thread } = await firstRun({ cut: fixture('qwen-code').replace('{"uuid":"q3"', '"q3"') });
    expect(outlineOf(thread)[0]).toBe(TASK);
  });

  test('a sub-agent’s response in two records is one step, with the model that its parent names', async () => {
    const own = { sessionId: 's1', agentId: 'counter-a', type: 'assistant' };
    const uiEvent = { prompt_id: 's1#counter-a#0', model: 'qwen-flash' };
    const { children } = await firstRun({
      main:
        fixture('qwen-code') +
        jsonl([
          { uuid: 'q8', parentUuid: 'q7', sessionId: 's1', type: 'system', systemPayload: { uiEvent } },
        ]),
      sub: jsonl([
        { ...own, uuid: 'a', parentUuid: null, usageMetadata: { promptTokenCount: 7 } },
        { ...own, uuid: 'b', parentUuid: 'a', message: { parts: [{ text: '12' }] } },
      ]),
    });
    expect(children[0].startedBy.call.id).toBe('a');
    expect(children[0].thread.entries).toMatchObject([
      { model: 'qwen-flash', usage: { input: 7 } },
      { texts: ['12'] },
    ]);
  });
});

describe('Copilot CLI', () => {
  test('keeps what was written during a compaction, and gives a sub-agent its own thread', async () => {
    const { thread, children, file } = await runOf('copilot');
    expect(outlineOf(thread)).toEqual([
      ...['system: Be brief.', 'user: <now/> Count the sheep', 'step', 'call task: {"pen":1}'],
      ...['result task: 12 in the field', 'step', END, 'compact', 'interruption'],
    ]);
    expect(windowOf(thread)).toEqual(['system: Be brief.', SUMMARY, END]);
    expect(usagesOf(thread)).toEqual([USAGE, undefined]);
    expect(outlineOf(children[0].thread)).toEqual(['user: Pen 1', 'step', 'assistant: 12 in the field']);
    expect([children[0].startedBy.call.id, file.unknown]).toEqual(['a', {}]);
  });
});

test('VS Code chat: replays the changes, and falls back on what was shown for a turn with no rounds', async () => {
  const { thread } = await runOf('vscode-chat');
  expect(outlineOf(thread)).toEqual([
    ...[
      'user: <now/> Count the sheep',
      'step',
      CALL,
      'result count: 12 in\nthe field',
      'compact',
      'step',
      END,
    ],
    ...['user: And pen 2?', 'step', 'assistant: Looking.', 'call run: {"command":"count 2"}'],
    ...['result run: No such pen', 'interruption'],
  ]);
  expect(usagesOf(thread)).toEqual([undefined, { input: 120, output: 5 }, undefined]);
  expect([thread.model, failuresOf(thread)]).toEqual(['gpt-4.1', ['No such pen']]);
});

test('Goose: one response’s calls are one step, and only what the model was sent is read', async () => {
  const { thread } = await runOf('goose');
  expect(outlineOf(thread)).toEqual([
    TASK,
    'step',
    CALL,
    SECOND_CALL,
    RESULT,
    FAILURE,
    'compact',
    'user: Go on.',
    'step',
    END,
  ]);
  expect(usagesOf(thread)).toEqual([USAGE, undefined]);
  expect(failuresOf(thread)).toEqual(['No such pen']);
});

describe('a task of Cline or Roo Code', () => {
  const say = (role: string, text: string, fields = {}) => ({
    role,
    content: [{ type: 'text', text }],
    ...fields,
  });
  const history = [
    say('user', '<task>Count the sheep</task>'),
    say('assistant', '<execute_command>count 1</execute_command>'),
    say('user', "[execute_command for 'count 1'] Result:\n12"),
    say('assistant', 'Hm'),
    say('user', 'Go on'),
    say('assistant', 'There are 12.'),
  ];
  const inputsOf = (thread) => usagesOf(thread).map((usage) => usage?.input);

  test('the panel’s file alone gives the calls, the usage and what was hidden', async () => {
    const { thread, file } = await runOf('cline');
    expect(windowOf(thread)).toEqual([
      'user: <task>Count the sheep</task>',
      'call execute_command: count 1',
      'user: Go on',
      END,
    ]);
    expect(inputsOf(thread)).toEqual([120, 130, 70]);
    expect(file.lacks).toContain('api_conversation_history.json');
  });

  test('with the history, it is one run in the model’s own words', async () => {
    const { runs, thread, file } = await firstRun({
      '1/api_conversation_history.json': JSON.stringify(history),
      '1/ui_messages.json': fixture('cline'),
    });
    expect([runs.length, thread.model, file.lacks]).toEqual([1, 'claude-opus-4-6', undefined]);
    expect(windowOf(thread).slice(1)).toEqual([
      'call execute_command: <execute_command>count 1</execute_command>',
      'user: Go on',
      END,
    ]);
    expect(inputsOf(thread)).toEqual([120, 130, 70]);
  });

  test('Roo Code’s requests are matched by time, and their input may include the cache', async () => {
    const request = (ts: number, tokensIn: number) => ({
      ...{ ts, type: 'say', say: 'api_req_started' },
      text: JSON.stringify({ tokensIn, tokensOut: 5, cacheReads: 90 }),
    });
    const { thread } = await firstRun({
      'api_conversation_history.json': JSON.stringify(
        history.map((message, at) => ({ ...message, ts: 10 + 10 * at })),
      ),
      'ui_messages.json': JSON.stringify([request(9, 100), request(49, 300)]),
    });
    expect(inputsOf(thread)).toEqual([100, undefined, 300]);
  });
});
