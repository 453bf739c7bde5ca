import { describe, expect, it } from 'vitest';
import { connectModel } from '@/lib/agent/models/connect-model';
import { testConnection } from '@/lib/agent/models/test-connection';
import { presetById } from '@/lib/agent/presets';
import { call, logText, say, tool } from '../agent/harness';
import { askThrough, FIRE, serve } from './connected';

const SMALL = { contextTokens: 4096, dropsOldest: true };
const none = presetById('none');
const tools = [tool('fetch', ({ name, lines }) => logText(name, lines))];
const fetches = (count: number, lines = 25) =>
  Array.from({ length: count }, (_, index) => call('fetch', { name: `log${index}`, lines }));
const cutsIn = (server) => server.received.filter(({ wasCut }) => wasCut).length;

/** Fetches small logs until the window is several times 4,096 tokens. Summaries are the stand-in's own. */
async function longRun(settings, options = {}, turns = fetches(30)) {
  const server = await serve('openai-compatible', settings);
  const left = [...turns, say('Done.')];
  const onRequest = () => server.script.push(left.shift() ?? 'normal');
  return { server, ...(await askThrough(server, { tools, onRequest, ...options })) };
}

describe('a server that tells its window', () => {
  it.each(['Ollama', 'older Ollama', 'llama.cpp', 'LM Studio', 'older LM Studio'])(
    '(%s) sets the budget, so that the policy acts before anything is dropped',
    async (posesAs) => {
      const { server, session, answer, compactions } = await longRun({ ...SMALL, posesAs });
      expect(session.budget).toEqual({ tokens: 3072, source: 'server' });
      expect([answer, cutsIn(server)]).toEqual(['Done.', 0]);
      expect(compactions.length).toBeGreaterThan(0);
    },
  );

  it("lowers the budget further if the model's tokens are smaller than ours", async () => {
    const settings = { ...SMALL, posesAs: 'Ollama', contextTokens: 8192, tokenRatio: 1.5 };
    const { server, session, answer } = await longRun(settings);
    expect([answer, cutsIn(server), session.budget.tokens]).toEqual(['Done.', 0, 4096]);
  });

  it('is named in an overflow, and gives the budget back once it is enlarged', async () => {
    const { server, stop, resume } = await longRun({ ...SMALL, posesAs: 'Ollama' }, { policy: none });
    expect(stop).toMatchObject({
      reason: 'overflow',
      detail: expect.stringMatching(/4,096.*OLLAMA_CONTEXT/),
    });
    server.settings.contextTokens = 65_536;
    const { session, answer } = await resume();
    expect([answer, session.budget]).toEqual([
      expect.stringContaining(FIRE),
      { tokens: 32_000, source: 'default' },
    ]);
  });

  it('keeps a budget that was chosen, and stops as an error before a request that would be cut', async () => {
    const { server, session, stop } = await longRun({ ...SMALL, posesAs: 'Ollama' }, { budget: 20_000 });
    expect(stop).toMatchObject({ reason: 'error', detail: expect.stringMatching(/not sent.*3,072.*4,096/) });
    expect([session.budget.tokens, cutsIn(server)]).toEqual([20_000, 0]);
  });

  it('has a response refused that pushed the request out of the window', async () => {
    const { stop } = await longRun({ ...SMALL, posesAs: 'Ollama' }, {}, [say('word '.repeat(4000))]);
    expect(stop).toMatchObject({
      reason: 'error',
      detail: expect.stringContaining('dropped part of step 1'),
    });
  });

  it('has it reported by the connection test', async () => {
    const { connection } = await serve('openai-compatible', { ...SMALL, posesAs: 'llama.cpp' });
    expect(await testConnection(connection)).toEqual({
      ok: true,
      message: expect.stringMatching(/4,096.*--ctx-size/),
    });
  });
});

describe('a server that does not tell, and drops the oldest messages', () => {
  it.each([0.9, 1, 1.4])(
    'stops the run with the cause, at %d of its tokens to one of ours',
    async (tokenRatio) => {
      const { server, session, stop } = await longRun({ ...SMALL, tokenRatio });
      expect(stop).toMatchObject({
        reason: 'error',
        detail: expect.stringContaining('The server dropped part'),
      });
      // A first cut of a few dozen tokens is within what tokenizers differ by, and shows a step later.
      expect(cutsIn(server)).toBeLessThanOrEqual(2);
      expect(session.main.steps).toHaveLength(server.received.length - 1);
    },
  );

  it('stops a resumed run again', async () => {
    const { resume } = await longRun(SMALL);
    expect((await resume({ tools })).stop.detail).toContain('The server dropped part');
  });

  it('stops a first request that is too long', async () => {
    const { stop } = await longRun(SMALL, { question: logText('pasted', 800) });
    expect(stop.detail).toContain('dropped part of step 1');
  });

  it.each([undefined, 'Ollama'])('writes no summary from part of the history (as %s)', async (posesAs) => {
    const server = await serve('openai-compatible', { ...SMALL, posesAs });
    const messages = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => ({
      role: 'user',
      text: logText(name, 200),
    }));
    await (await connectModel(server.connection)).summarise({ messages, maxTokens: 200 });
    expect(server.received.at(-1).wasCut).toBeUndefined();
  });
});

describe('no cut is seen', () => {
  const reporting = (usageAt) =>
    fetches(8, 100).map((turn, index) => ({ ...turn, moreUsage: usageAt(index) }));
  const STEP = 1300;

  it('where the tokenizer is thriftier than ours', async () => {
    expect((await longRun({ tokenRatio: 0.8 }, {}, fetches(8, 100))).answer).toBe('Done.');
  });

  it('where text that is not English takes far fewer tokens', async () => {
    const other = [tool('fetch', ({ name }) => `${name} ${'ዲስኩ ሞልቷል። '.repeat(60)}`)];
    expect((await longRun({ tokenRatio: 0.4 }, { tools: other }, fetches(8))).answer).toBe('Done.');
  });

  it.each([
    ['one figure for every request', () => ({ prompt_tokens: 1000 })],
    ['only what was not cached', (index) => ({ prompt_tokens: STEP + index, prompt_tokens_details: null })],
    [
      'cached tokens beside the input',
      (index) => ({ prompt_tokens: STEP, prompt_tokens_details: { cached_tokens: index * STEP } }),
    ],
  ])('where the server reports %s', async (_, usageAt) => {
    expect((await longRun({}, {}, reporting(usageAt))).answer).toBe('Done.');
  });

  it("where the server forgets earlier reasoning at a user's message", async () => {
    const usage = (input: number, output: number) => ({
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: null,
      prompt_tokens_details: null,
    });
    const { server, resume } = await longRun({}, {}, [
      { ...fetches(1, 1)[0], moreUsage: usage(1500, 1000) },
      { ...say('Done.'), moreUsage: usage(2550, 10) },
    ]);
    server.script = [{ ...say('Yes.'), moreUsage: usage(1580, 10) }];
    expect((await resume({ tools, message: { text: 'Sure?' } })).answer).toBe('Yes.');
  });
});
