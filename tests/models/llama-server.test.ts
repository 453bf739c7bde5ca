import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { attachmentTask } from '@/lib/agent/attachment-task';
import { READY_SETTINGS } from '@/lib/agent/models/connection';
import { findLocalServers } from '@/lib/agent/models/local/find-servers';
import { testConnection } from '@/lib/agent/models/test-connection';
import { requestAtStep } from '@/lib/wire/request-at-step';
import { startTestGateway } from '../support/gateway';
import { newContents } from '../unit/payload/contents';
import { askThrough, attach } from '../unit/models/connected';
import { ARMS } from './experiment/arms';
import { startLlamaServer, WINDOW_TOKENS, WITH_TOOLS } from './llama-server';
import { MODELS, whyUnavailable } from './model-files';
import { runPlainAgent } from './plain-agent';
import { NEEDLE, QUESTION, VALVES } from './valves';

const why = await whyUnavailable(MODELS.small);
if (why) console.warn(`Skipped: ${why}`);

describe.skipIf(why)('SmolLM2-360M, whose chat template knows no tools', () => {
  let server: Awaited<ReturnType<typeof startLlamaServer>>;
  beforeAll(async () => void (server = await startLlamaServer(MODELS.small)));
  afterAll(() => server?.close());

  it('is found with its real window, and passes the connection test', async () => {
    const { baseUrl, model } = server.connection;
    const place = { ...READY_SETTINGS.find(({ name }) => name === 'llama.cpp'), baseUrl };
    expect(await findLocalServers([place])).toEqual([
      { name: 'llama.cpp', baseUrl, models: [{ id: model, windowTokens: WINDOW_TOKENS, isSmall: true }] },
    ]);
    expect(await testConnection(server.connection)).toMatchObject({ ok: true });
  });

  it('opens a file, searches behind its pointer, and answers from what it found', async () => {
    const contents = newContents();
    const streamed = [];
    const { session, stop, answer, results } = await askThrough(server, {
      contents,
      question: QUESTION,
      attachments: await attach(contents, 'valves.txt', VALVES),
      // Sampling is greedy, and a blind pointer has no time in it, so every run writes the same words.
      policy: ARMS.blind,
      onText: (delta) => streamed.push(delta),
    });

    expect(stop.reason).toBe('answered');
    expect(await contents.text(results.at(-1).content)).toContain(NEEDLE);
    expect(answer).toMatch(/purple/i);
    expect(streamed.join('')).toBe(answer);
    expect(session.budget.source).toBe('server');

    const { steps } = session.main;
    // Only the marks that closed the last request, and opened its response, are not in the cache.
    for (const [at, { usage }] of steps.slice(1).entries())
      expect(usage.cacheRead).toBeGreaterThan(steps[at].usage.input - 10);
    const shown = await requestAtStep(session, session.main, steps.length, undefined, contents);
    expect(shown.note).toContain('exactly');
  });
});

it.skipIf(why)(
  "the gateway fits another agent's large result into the window of llama.cpp's server",
  async () => {
    const server = await startLlamaServer(MODELS.small, WITH_TOOLS);
    onTestFinished(server.close);
    const task = attachmentTask(QUESTION, [{ name: 'valves.txt' } as never]);
    task.tools[0].run = () => VALVES;
    const { baseUrl, model } = server.connection;
    const settings = { model, mostSteps: 2, mostOutputTokens: 20 };
    await expect(runPlainAgent(task, { ...settings, baseURL: baseUrl })).rejects.toThrow(/context size/);

    const { url, home, sessions } = await startTestGateway(baseUrl);
    const { inputTokens, outputTokens } = await runPlainAgent(task, { ...settings, baseURL: url, home });
    expect(inputTokens).toBeLessThan(WINDOW_TOKENS / 4);
    expect(outputTokens).toBeGreaterThan(0);
    expect(sessions).toHaveLength(1);
  },
);
