import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { requestAtStep } from '@/lib/wire/request-at-step';
import { addModel, ask, expectPage, exportedSession, openApp, stopOf } from './in-browser';
import { MODELS, whyUnavailable } from './model-files';
import { NEEDLE, QUESTION, writeValves } from './valves';

const why = await whyUnavailable(MODELS.tiny);
if (why) console.warn(`Skipped: ${why}`);

// Sampling is greedy, so every run writes the same words.
describe.skipIf(why)('SmolLM2-135M in Chromium, from a file on disk', () => {
  let app: Awaited<ReturnType<typeof openApp>>;
  let model: string;
  beforeAll(async () => {
    app = await openApp();
    model = await addModel(app.page, MODELS.tiny);
  });
  afterAll(() => app?.close());

  it('reads an offloaded file through a reader, and answers from it', async () => {
    const { page, folder, faults } = app;
    await ask(page, model, QUESTION, writeValves(folder));
    await expectPage(page.getByText('The model is reading')).toBeVisible();
    expect(await stopOf(page)).toBe('answered');
    await expectPage(page.getByText(/The model read [\d.]+ tokens a second, and wrote/)).toBeVisible();

    const { session, contents } = await exportedSession(page);
    const { steps } = session.main;
    const blocks = session.events.flatMap((event) => (event.type === 'action' ? event.block : []));
    const calls = blocks.flatMap((block) => (block.kind === 'call' ? block.call.tool : []));
    expect(calls).toEqual(['open_file', 'grep_handle']);
    const requests = await Promise.all(
      steps.map(({ number }) => requestAtStep(session, session.main, number, undefined, contents)),
    );
    expect(requests.map(({ body }) => JSON.stringify(body).includes(NEEDLE))).toEqual([false, false, true]);
    expect(await contents.text(blocks.at(-1).content)).toMatch(/purple/i);

    expect(session.budget).toEqual({ source: 'server', tokens: 4096 });
    // Only the marks that closed the last request, and opened its response, are read again.
    for (const [at, { usage }] of steps.slice(1).entries())
      expect(usage.cacheRead).toBeGreaterThan(steps[at].usage.input - 10);
    // This includes any request to another origin, so the model needs no internet.
    expect(faults).toEqual([]);
  });

  it('streams its text, stops when asked, and resumes with no network', async () => {
    const { page, faults } = app;
    async function stopWhileWriting() {
      await expectPage(page.getByRole('log', { name: 'The model is writing' })).toContainText(/(\w+\W+){4}/);
      await expectPage(page.getByRole('group', { name: 'The run' })).toContainText('tokens a second');
      await page.getByRole('button', { name: 'Stop', exact: true }).click();
      expect(await stopOf(page)).toBe('cancelled');
    }
    await ask(page, model, 'Write a long story about a lighthouse keeper.');
    await stopWhileWriting();

    await page.context().setOffline(true);
    onTestFinished(() => page.context().setOffline(false));
    await page.getByRole('button', { name: 'Resume' }).click();
    await stopWhileWriting();
    expect(faults).toEqual([]);
  });
});

it.skipIf(why)('says so when the browser has too little memory for the model', async () => {
  // 3,200 pages are 200 MB: enough to start the runtime, but not for the model and its window.
  const { page, close } = await openApp({ flags: ['--js-flags=--wasm-max-mem-pages=3200'] });
  onTestFinished(close);
  await ask(page, await addModel(page, MODELS.tiny), 'What is a token?');
  await expectPage(page.getByRole('main')).toContainText('There is not enough memory for this model.');
});
