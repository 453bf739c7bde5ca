import { expect, test } from 'vitest';
import { opencode } from '@/lib/import/formats/opencode';
import { outlineOf, readWith, usagesOf, windowOf } from './outline';

const text = (value: string, rest = {}) => ({ type: 'text', text: value, ...rest });
const tool = (state: object) => ({
  type: 'tool',
  callID: 'c',
  tool: 'ls',
  state: { status: 'completed', input: {}, output: 'one', ...state },
});
const message =
  (role: string) =>
  (at: number, parts: object[], info = {}) => ({
    info: { id: `m${at}`, role, time: { created: at }, ...info },
    parts,
  });
const [user, assistant] = [message('user'), message('assistant')];
const tokens = (input: number, rest = {}) => ({
  input,
  output: 5,
  reasoning: 3,
  cache: { read: 20, write: 10 },
  ...rest,
});
const read = (messages: object[], info = {}) => readWith(opencode, [{ info, messages }]);

test('one part is call and result, and only what is sent is in the window', () => {
  const attachments = [{ mime: 'image/png', url: 'data:image/png;base64,AAAA' }];
  const file = { type: 'file', mime: 'text/plain', url: 'file:///a' };
  const { thread, unknown } = read([
    user(1, [text('Go.'), text('Hidden.', { ignored: true }), file], { summary: { diffs: [] } }),
    assistant(2, [
      {
        type: 'reasoning',
        text: 'Hm.',
        metadata: { openai: { itemId: 'r', reasoningEncryptedContent: 'AAAA' } },
      },
      tool({ attachments, metadata: { preview: 'bulky' } }),
      { type: 'patch' },
      { type: 'hologram' },
    ]),
  ]);
  expect(windowOf(thread)).toEqual([
    'user: Go.',
    'reasoning: Hm. [encrypted]',
    'call ls: {}',
    'result ls: one [image]',
  ]);
  expect(unknown).toEqual(['hologram']);
});

test('a running tool has no result, and a failed one has its error', () => {
  const { thread, counts } = read([
    assistant(1, [tool({ status: 'error', error: 'No.' }), { ...tool({ status: 'running' }), callID: 'd' }]),
  ]);
  expect(thread.window.at(-1)).toMatchObject({ texts: ['No.'], failed: true });
  expect(counts).toMatchObject({ toolCalls: 2, toolResults: 1 });
});

test('input gains the cache, and output gains reasoning only where the total says so', () => {
  const { thread } = read([38, 36].map((total, at) => assistant(at, [], { tokens: tokens(0, { total }) })));
  expect(usagesOf(thread)).toMatchObject([
    { input: 30, output: 8 },
    { input: 30, output: 5 },
  ]);
});

test('an early message holds several steps', () => {
  const step = (input: number, part: object) => [
    { type: 'step-start' },
    part,
    { type: 'step-finish', tokens: tokens(input) },
  ];
  const { thread, counts } = read([
    assistant(1, [...step(1, tool({})), ...step(9, text('Done.'))], { tokens: tokens(9) }),
  ]);
  expect(usagesOf(thread)).toMatchObject([{ input: 31 }, { input: 39 }]);
  expect(counts.modelCalls).toBe(1);
});

test('a pruned result is whole until the time of its stamp', () => {
  const { thread } = read([
    assistant(1, [tool({ time: { compacted: 3 } })]),
    assistant(2, []),
    assistant(4, []),
  ]);
  expect(outlineOf(thread)).toEqual(['step', 'call ls: {}', 'result ls: one', 'step', 'clear', 'step']);
  expect(windowOf(thread).at(-1)).toBe('result ls: [Old tool result content cleared]');
});

test('a compaction keeps its tail, and its summary call counts but is no step', () => {
  const { thread, counts } = read([
    user(1, [text('Old.')]),
    user(2, [text('Kept.')]),
    assistant(3, [tool({ time: { compacted: 4 } })]),
    user(5, [{ type: 'compaction', tail_start_id: 'm2' }]),
    assistant(6, [text('So far.')], { summary: true, tokens: tokens(900) }),
  ]);
  expect(windowOf(thread)).toEqual([
    'user: What did we do so far?',
    'summary: So far.',
    'user: Kept.',
    'call ls: {}',
    'result ls: [Old tool result content cleared]',
  ]);
  expect(thread.entries.at(-1)).toMatchObject({ move: 'compact', summaryUsage: { input: 930 } });
  expect(counts).toMatchObject({ modelCalls: 2, compactions: 1, peakReportedInputTokens: 930 });
});

test('a failed summary or response is dropped, but one that the user cut short stays', () => {
  const { thread } = read([
    user(1, [text('Go.')]),
    assistant(2, [text('Half')], { error: { name: 'APIError' } }),
    assistant(3, [text('Part')], { error: { name: 'MessageAbortedError' } }),
    user(4, [{ type: 'compaction' }]),
    assistant(5, [text('So')], { summary: true, error: { name: 'APIError' } }),
  ]);
  expect(windowOf(thread)).toEqual(['user: Go.', 'assistant: Part']);
});

test('what was undone stays out', () => {
  const messages = [
    user(1, [text('Go.')]),
    assistant(2, [text('A', { id: 'a' }), text('B', { id: 'b' })]),
    user(3, [text('On.')]),
  ];
  expect(windowOf(read(messages, { revert: { messageID: 'm2' } }).thread)).toEqual(['user: Go.']);
  expect(windowOf(read(messages, { revert: { messageID: 'm2', partID: 'b' } }).thread)).toEqual([
    'user: Go.',
    'assistant: A',
  ]);
});

test('a task names its session, which names its parent', () => {
  const { thread } = read([assistant(1, [tool({ metadata: { sessionId: 'child' } })])], {
    id: 'me',
    parentID: 'top',
  });
  expect(thread).toMatchObject({
    keys: ['me'],
    parentKey: 'top',
    links: [{ child: 'child', call: { kind: 'call' } }],
  });
});

test('the server’s bare list of messages is one session', () => {
  expect(
    windowOf(readWith(opencode, [user(1, [text('Go.')]), assistant(2, [text('Gone.')])]).thread),
  ).toEqual(['user: Go.', 'assistant: Gone.']);
});
