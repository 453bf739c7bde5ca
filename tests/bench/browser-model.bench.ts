// A run on a model in the browser, beside the same requests sent straight to the same runtime.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Page, Response } from '@playwright/test';
import sirv from 'sirv';
import { CHAT_SETTINGS } from '@/lib/hosts/workers/engine/chat-runtime';
import { requestAtStep } from '@/lib/wire/request-at-step';
import { addModel, ask, exportedSession, openApp, stopOf } from '../models/in-browser';
import { ggufOf, MODELS, whyUnavailable } from '../models/model-files';
import { QUESTION, writeValves } from '../models/valves';
import { openStart } from '../support/browser-actions';
import { watchLongTasks } from './frame-recorder';
import { checkTarget, median, printTable } from './report';

const ROUNDS = 3;
/** The marks with which a chat template closes a request and opens its response. */
const TEMPLATE_TOKENS = 10;
const STALL_MS = 120;

/** A page that holds nothing but wllama. It is isolated as the app is, so that both get as many threads. */
async function serveRuntime() {
  const files = sirv(join(import.meta.dirname, '../../node_modules/@wllama/wllama/esm'));
  const server = createServer((request, response) => {
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'credentialless');
    files(request, response, () =>
      response.setHeader('Content-Type', 'text/html').end('<input type="file">'),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, stop: () => server.close() };
}

async function runBare(
  page: Page,
  url: string,
  requests: object[],
): Promise<{ ms: number; output: number }[]> {
  await page.goto(url);
  await page.setInputFiles('input', await ggufOf(MODELS.tiny));
  return page.evaluate(`(async () => {
    const { Wllama } = await import('/index.js');
    const wllama = new Wllama({ default: '/wasm/wllama.wasm' }, { suppressNativeLog: true });
    await wllama.loadModel([...document.querySelector('input').files], { n_parallel: 1, ...${JSON.stringify(CHAT_SETTINGS)} });
    const steps = [];
    for (const request of ${JSON.stringify(requests)}) {
      const start = performance.now();
      let output;
      await wllama.createChatCompletion({ ...request, onData: ({ usage }) => (output = usage?.completion_tokens) });
      steps.push({ ms: performance.now() - start, output });
    }
    await wllama.exit();
    return steps;
  })()`);
}

const longestTask = (page: Page) => page.evaluate<number>('Math.max(0, ...takeLongTasks())');

/** A step runs from the response before it, so it includes that response's tool, the policy and the saving. */
async function runInApp(page: Page, model: string, path: string) {
  await ask(page, model, QUESTION, path);
  await page.getByText('The model is reading').waitFor();
  await longestTask(page);
  const stop = await stopOf(page);
  if (stop !== 'answered') throw new Error(`The run stopped with "${stop}".`);
  const taskMs = await longestTask(page);
  const { session, contents } = await exportedSession(page);
  // The budget is set as soon as the model has loaded.
  const times = session.events
    .filter(({ type }) => type === 'budget' || type === 'step')
    .map(({ time }) => time);
  const steps = await Promise.all(
    session.main.steps.map(async ({ number, usage, sent }) => ({
      ...usage,
      ms: times[number] - times[number - 1],
      runtimeMs: sent.timing.readMs + sent.timing.writeMs,
      request: (await requestAtStep(session, session.main, number, undefined, contents)).body,
    })),
  );
  return { steps, taskMs };
}

/** How many of the files that `work` fetches are the runtime's script or its WebAssembly. */
async function runtimeFilesIn(page: Page, work: () => Promise<unknown>) {
  const found: Promise<boolean>[] = [];
  const isRuntime = async (response: Response) =>
    /wllama.*\.wasm$/.test(response.url()) ||
    (response.url().endsWith('.js') && (await response.text()).includes('wllamaAction'));
  const note = (response: Response) => found.push(isRuntime(response).catch(() => false));
  page.context().on('response', note);
  await work();
  page.context().off('response', note);
  return (await Promise.all(found)).filter(Boolean).length;
}

async function measure({ page, folder }: Awaited<ReturnType<typeof openApp>>, bareUrl: string) {
  await watchLongTasks(page);
  const [model, path] = [await addModel(page, MODELS.tiny), writeValves(folder)];
  const atStart = await runtimeFilesIn(page, () => openStart(page).then(() => page.waitForTimeout(3000)));
  const ours: Awaited<ReturnType<typeof runInApp>>[] = [];
  const bare: Awaited<ReturnType<typeof runBare>>[] = [];
  let inRuns = 0;
  for (let round = 0; round < ROUNDS; round++) {
    inRuns += await runtimeFilesIn(page, async () => ours.push(await runInApp(page, model, path)));
    bare.push(
      await runBare(
        page,
        bareUrl,
        ours[round].steps.map(({ request }) => request),
      ),
    );
  }
  await page.evaluate(
    `new Promise((done) => setTimeout(() => { for (const end = Date.now() + ${STALL_MS}; Date.now() < end; ); setTimeout(done, 100); }))`,
  );
  const stallMs = await longestTask(page);

  // Other work on the machine only ever slows a step, so the fastest round counts.
  const steps = ours[0].steps.map(({ input, cacheRead = 0, output }, at, all) => ({
    input,
    output,
    read: input - cacheRead,
    added: input - (all[at - 1]?.input ?? 0),
    ms: Math.min(...ours.map(({ steps }) => steps[at].ms)),
    ownMs: Math.min(...ours.map(({ steps }) => steps[at].ms - steps[at].runtimeMs)),
    bareMs: Math.min(...bare.map((steps) => steps[at].ms)),
    // A pointer holds the time, so one round's answer can differ from another's.
    isSame: bare.every((steps, round) => steps[at].output === ours[round].steps[at].output),
  }));
  printTable(`${model} answers a question about an offloaded file`, [
    ['Step', 'Request', 'New', 'Read', 'Written', 'Spillway, ms', 'Of that, outside llama.cpp', 'Bare, ms'],
    ...steps.map(({ input, added, read, output, ms, ownMs, bareMs }, at) =>
      [at + 1, input, added, read, output, ms, ownMs, bareMs].map(Math.round),
    ),
  ]);
  checkTarget('steps in which both wrote as many tokens', steps.filter(({ isSame }) => isSame).length, {
    atLeast: Math.max(3, steps.length),
  });
  checkTarget(
    'the worst step, against the bare runtime',
    Math.max(...steps.map(({ ms, bareMs }) => ms / bareMs)),
    { atMost: 1.1 },
  );
  checkTarget(
    'most tokens that a step read again',
    Math.max(...steps.map(({ read, added }) => read - added)),
    { atMost: TEMPLATE_TOKENS },
  );
  checkTarget("the page's longest task, ms", median(ours.map(({ taskMs }) => taskMs)), { atMost: 50 });
  checkTarget('a stall on purpose, ms', stallMs, { atLeast: STALL_MS - 10 });
  checkTarget("the runtime's files that the start page fetches", atStart, { atMost: 0 });
  checkTarget("the runtime's files that the runs fetch", inRuns, { atLeast: 1 });
}

const why = await whyUnavailable(MODELS.tiny);
if (why) console.log(`Skipped: ${why}`);
else {
  const [app, runtime] = await Promise.all([openApp(), serveRuntime()]);
  try {
    await measure(app, runtime.url);
  } finally {
    await app.close();
    runtime.stop();
  }
}
