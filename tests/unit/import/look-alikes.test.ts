import { expect, test } from 'vitest';
import { readTranscripts } from '@/lib/import/read-transcripts';
import { UnknownFormatError } from '@/lib/import/registry';
import { chain, prompt, reply, result, text, use } from './claude-lines';
import { fileOf, jsonl } from './open';

const read = (records: object[]) => readTranscripts([fileOf('run.jsonl', jsonl(records))]);
const user = { role: 'user', content: 'Go' };
const assistant = (...content: object[]) => ({ role: 'assistant', content });
const wrapped = (message: object) => ({ type: 'message', timestamp: '2026-01-05T10:00:00Z', message });

test.each([
  [
    'calls in parts of another type',
    [user, assistant({ type: 'toolRequest', id: 'a', toolCall: { value: { name: 'ls' } } })],
    /resembles the OpenAI Chat Completions format, but its tool calls/,
  ],
  [
    'calls in a field of another name',
    [user, { role: 'assistant', content: 'Looking', toolCalls: [{ id: 'a', name: 'ls' }] }],
    /its tool calls/,
  ],
  [
    'calls that name their tool another way',
    [user, { role: 'assistant', content: '', tool_calls: [{ id: 'a', function: 'ls', arguments: {} }] }],
    /its tool calls/,
  ],
  [
    'results whose text is elsewhere',
    [
      user,
      assistant(use('a')),
      { role: 'user', content: [{ type: 'tool_result', useId: 'a', run: { output: 'A' } }] },
    ],
    /resembles the Anthropic Messages format, but its tool results/,
  ],
  [
    'replies whose text is elsewhere',
    chain(prompt('Go'), { type: 'assistant', message: { role: 'model', pieces: [{ text: 'Done' }] } }),
    /resembles the Claude Code format, but its replies/,
  ],
  [
    'responses that all hang from their prompt',
    chain(prompt('Go'), reply('m1', use('a')), result('a', 'A'), {
      ...reply('m2', text('Done')),
      parentUuid: 'line-0',
    }),
    /is not a transcript/,
  ],
  [
    'messages wrapped as pi wraps them',
    [wrapped(user), wrapped(assistant(text('Done')))],
    /is not a transcript/,
  ],
  [
    'a tracer’s input and output',
    [{ model: 'gpt-4o', input: [user], output: assistant(text('Done')) }],
    /is not a transcript/,
  ],
  ['an evaluation’s questions', [{ input: [user], target: 'Done' }], /is not a transcript/],
])('refuses a file with %s', async (_, records, cause) => {
  const fault = await read(records).catch((error: unknown) => error);
  expect(fault).toBeInstanceOf(UnknownFormatError);
  expect(String(fault)).toMatch(cause);
});

test.each([
  [
    'a result that is empty',
    [user, assistant(use('a')), prompt([{ type: 'tool_result', tool_use_id: 'a', content: '' }]).message],
  ],
  [
    'a sub-agent at work for its only call',
    chain(prompt('Go'), reply('m1', use('a', 'Task')), {
      type: 'progress',
      data: { message: result('inner', 'Text') },
    }),
  ],
  [
    'only the harness’s own error for a reply',
    chain(prompt('Go'), reply('m1', text('API Error'), { model: '<synthetic>' })),
  ],
  [
    'calls only on an abandoned branch',
    chain(prompt('Wrong'), reply('m1', use('a')), result('a', 'A'), { ...prompt('Right'), parentUuid: null }),
  ],
  [
    'only a tool that the provider ran',
    [user, assistant({ type: 'tool-call', toolCallId: 'a', toolName: 'search', providerExecuted: true })],
  ],
  ['a stored prompt in place of a model', [{ prompt: { id: 'pmpt_1' }, input: [user] }]],
  [
    'an older function call beside an empty list of tool calls',
    [user, { role: 'assistant', tool_calls: [], function_call: { name: 'ls', arguments: '{}' } }],
  ],
])('opens a file with %s', async (_, records) => {
  expect(await read(records)).toHaveLength(1);
});
