import { createAnthropic } from '@ai-sdk/anthropic';
import { generateText, jsonSchema, stepCountIs } from 'ai';
import { strToU8, Zip, ZipPassThrough } from 'fflate';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startStrictProvider } from '@/tests/support/strict-provider/strict-provider';
import { expectContract } from './contract';
import { fileOf, jsonl, open } from './open';
import { outlineOf, usagesOf } from './outline';
import { CALL, END, FAILURE, failuresOf, firstRun, fixture, RESULT, runOf, TASK, USAGE } from './sheep';

const STORY = [TASK, 'step', CALL, RESULT, 'step', END];

describe('HAR', () => {
  test('joins a stream, decodes base64, and skips a failed try and other traffic', async () => {
    const { runs, thread } = await runOf('har');
    expect([runs.length, outlineOf(thread)]).toEqual([1, STORY]);
    expect(usagesOf(thread)).toEqual([USAGE, undefined]);
    expect(thread.entries[1].time - thread.entries[0].time).toBe(500);
  });

  test('keeps no header, cookie, address or error', async () => {
    const { events, session, contents } = await open(fileOf('sheep.har', fixture('har')));
    const texts = await Promise.all(
      session.main.windowAt(2).map(({ block }) => contents.text(block.content)),
    );
    expect(texts).toContain('12 in the field');
    expect(JSON.stringify([events, texts])).not.toMatch(/SECRET|example\.com/);
  });

  test('one with no call to a model is not a transcript', async () => {
    const request = {
      method: 'POST',
      url: 'https://example.com/messages',
      postData: { text: '{"messages":["Hi"]}' },
    };
    await expect(firstRun({ a: JSON.stringify({ log: { entries: [{ request }] } }) })).rejects.toThrow(
      'not a transcript',
    );
  });
});

describe('Langfuse', () => {
  test('finds the tools among the messages, and counts the cache once in either convention', async () => {
    const { thread } = await runOf('langfuse');
    expect(outlineOf(thread)).toEqual([expect.stringMatching(/^tools: .*"count"/), ...STORY]);
    expect(usagesOf(thread)).toMatchObject([USAGE, { input: 120, cacheRead: 100 }]);
  });

  test('a request that holds only results goes on from the call before it', async () => {
    const generation = (second: number, input: object[], output: object[]) => ({
      ...{ id: second, trace_id: 't', type: 'GENERATION', start_time: `2026-03-02 09:00:0${second}` },
      ...{ input, output: { output } },
    });
    const call = { type: 'function_call', call_id: 'a', name: 'count', arguments: '{"pen":1}' };
    const result = { type: 'function_call_output', call_id: 'a', output: '12 in the field' };
    const lines = [
      generation(1, [{ role: 'user', content: 'Count the sheep' }], [call]),
      generation(2, [result], [{ role: 'assistant', content: 'There are 12.' }]),
    ];
    expect(outlineOf((await firstRun({ a: jsonl(lines) })).thread)).toEqual(STORY);
  });
});

test('LangSmith: reads a tree of runs in LangChain’s and OpenAI’s shapes', async () => {
  const { thread } = await runOf('langsmith');
  expect(outlineOf(thread)).toEqual(STORY);
  expect(usagesOf(thread)).toMatchObject([USAGE, { input: 120, output: 5 }]);
});

describe('Inspect', () => {
  test('resolves pooled messages and attachments, and puts a call inside a tool under that tool', async () => {
    const { thread, children, title } = await runOf('inspect');
    expect(outlineOf(thread)).toEqual([TASK, 'step', 'reasoning: Look first', CALL, FAILURE, 'step', END]);
    expect([usagesOf(thread), failuresOf(thread)]).toEqual([[USAGE, undefined], ['No such pen']]);
    expect([title, children[0].startedBy.call.id]).toEqual(['Sample 1: Count the sheep', 'a']);
  });

  /** A zstd frame with one block that is not compressed. */
  function zstdFrame(text: string) {
    const bytes = strToU8(text);
    const header = (bytes.length << 3) | 1;
    return new Uint8Array([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, header, header >> 8, header >> 16, ...bytes]);
  }

  test('a .eval file with zstd entries gives a run for each sample, and no word of its other entries', async () => {
    const [sample] = JSON.parse(fixture('inspect')).samples;
    const entries = {
      'header.json': {},
      'samples/1_epoch_1.json': sample,
      'samples/1_epoch_2.json': { ...sample, epoch: 2 },
    };
    const parts = [];
    const zip = new Zip((_, bytes) => parts.push(bytes));
    for (const [name, value] of Object.entries(entries)) {
      const entry = Object.assign(new ZipPassThrough(name), { compression: 93 });
      zip.add(entry);
      entry.push(zstdFrame(JSON.stringify(value)), true);
    }
    zip.end();
    const { runs, others } = await firstRun({ 'farm.eval': Buffer.concat(parts) });
    expect(runs.map(({ title }) => title)).toEqual([
      'Sample 1: Count the sheep',
      'Sample 1, epoch 2: Count the sheep',
    ]);
    expect(others).toEqual([]);
  });
});

test('the steps that the AI SDK returns are one run, with each call once', async () => {
  const provider = await startStrictProvider(({ results }) =>
    results.length < 2
      ? { calls: [{ tool: 'count', input: { pen: results.length + 1 } }] }
      : { text: 'There are 12.' },
  );
  onTestFinished(() => provider.close());
  async function execute({ pen }) {
    if (pen > 1) throw new Error('No such pen');
    return '12 in the field';
  }
  const result = await generateText({
    model: createAnthropic({ baseURL: provider.url, apiKey: 'made-up' })('claude-sonnet-4-5'),
    prompt: 'Count the sheep',
    tools: { count: { inputSchema: jsonSchema<{ pen: number }>({ type: 'object' }), execute } },
    stopWhen: stepCountIs(5),
  });

  for (const text of [JSON.stringify(result.steps, null, 2), jsonl(result.steps), JSON.stringify(result)]) {
    const { runs, thread } = await firstRun({ text });
    expect(runs).toHaveLength(1);
    expect(outlineOf(thread).slice(1)).toEqual([
      TASK,
      'step',
      CALL,
      RESULT,
      'step',
      'call count: {"pen":2}',
      FAILURE,
      'step',
      END,
    ]);
    expect(usagesOf(thread).map(({ input }) => input)).toEqual(provider.requests.map(({ tokens }) => tokens));
    await expectContract('vercel-ai', [fileOf('steps', text)]);
  }
});
