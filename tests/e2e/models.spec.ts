import { workLock } from '../../lib/storage/browser/locks';
import { wakeEngine } from '../support/browser-actions';
import { boilerLog } from './logs';
import {
  addModel,
  attachFile,
  calls,
  expectAnswer,
  field,
  followUp,
  goTo,
  held,
  lastMessages,
  openSettings,
  picker,
  PROVIDERS,
  says,
  startChat,
  test,
  transcript,
} from './models-support';
import { button, drop, expect, expectStop, fact, inspector, tab } from './support';

const EAGER = {
  id: 'eager',
  name: 'Eager',
  readers: ['read_handle', 'grep_handle', 'list_handles'],
  rules: [
    { type: 'offload', over: { tokens: 1000 } },
    { type: 'compact', at: 0.35, keep: 0, archive: true, carryHandles: 0.1 },
  ],
};
const orderOf = (line: number) => `ord-${String(line).padStart(7, '0')}`;
const parcelOf = (line: number) => `PX${100_000 + ((line * 7919) % 900_000)}`;
const orderLine = (_, line: number) =>
  `2026-03-01T09:00:00Z INFO order ${orderOf(line)} left the warehouse in parcel ${parcelOf(line)}\n`;

for (const provider of PROVIDERS) {
  // A provider sees only the pointer, so one of them is enough for the full size.
  const megabytes = provider === PROVIDERS[0] ? 40 : 1;
  test(`${provider}: a run offloads ${megabytes} MB, retrieves, compacts and answers`, async ({
    page,
    standIn,
    file,
  }) => {
    const lines = megabytes * 13_000;
    const [first, second] = [0.523, 0.604].map((share) => Math.round(lines * share));
    const log = Array.from({ length: lines }, orderLine).join('');
    expect(log.length).toBeGreaterThan(megabytes * 1e6);
    const server = await standIn(provider, { contextTokens: 8000 });
    await page.addInitScript(
      (policy) =>
        localStorage.setItem(
          'spillway.policies',
          JSON.stringify({ version: 1, value: { policies: [policy] } }),
        ),
      EAGER,
    );
    await openSettings(page);
    await addModel(page, server.connection);
    await goTo(page, 'Sessions');
    await drop(page, file('orders.log', log));
    await field(page, 'Question').fill(`Which parcel held "${orderOf(first)}"?`);
    await picker(page, 'Model').selectOption('stand-in');
    await picker(page, 'Policy').selectOption('Eager');
    await picker(page, 'Context limit').selectOption('4000');
    await button(page, 'Ask').click();
    test.slow();
    await expect(inspector(page)).toContainText(parcelOf(first), { timeout: 300_000 });
    // These lines fill the window far enough for a compaction.
    await followUp(page, 'Show the first 16 lines');
    await expectAnswer(page, parcelOf(15));
    await followUp(page, `Which parcel held "${orderOf(second)}"?`);
    await expectAnswer(page, parcelOf(second));

    await tab(page, 'Totals').click();
    await expect(fact(page, 'Tokens are')).toHaveText('Reported by the provider.');
    await expect(fact(page, 'Stored outside').last()).toHaveText(
      /^[1-9]\d* results?\. The model opened [1-9]/,
    );
    const summaries = server.received.filter(({ isSummary }) => isSummary);
    expect(summaries.length).toBeGreaterThan(0);
    await expect(fact(page, 'Compactions')).toHaveText(String(summaries.length));
    expect(server.received.filter(({ status }) => status !== 200)).toEqual([]);
  });

  test(`${provider}: text shows as it streams, and half a response is never kept`, async ({
    page,
    standIn,
  }) => {
    const server = await standIn(provider);
    const answer = `It begins here, ${'and it goes on, '.repeat(12)}and it ends there.`;
    const { turn, release } = held(says(answer));
    server.script = ['drop', turn];
    await openSettings(page);
    await addModel(page, server.connection);
    await startChat(page, 'Tell me a story.');
    const streamed = page.getByRole('log', { name: 'The model is writing' });
    await expect(streamed).toHaveText(/^It begins here/);
    await expect(streamed).not.toContainText('ends there');
    release();
    await expectAnswer(page, answer);
    await expect(streamed).toBeHidden();
    expect(server.received[1].body).toEqual(server.received[0].body);
  });
}

for (const provider of ['openai-responses', 'openrouter'] as const) {
  test(`${provider}: an answer that was cut is none, and Resume asks for it again`, async ({
    page,
    standIn,
  }) => {
    const server = await standIn(provider);
    server.script = [{ ...says('The disk is'), ending: 'length' }, says('The disk is full.')];
    await openSettings(page);
    await addModel(page, server.connection);
    await startChat(page, 'What failed?');
    await expectStop(page, 'error');
    await button(page, 'Resume').click();
    await expectAnswer(page, 'The disk is full.');
  });
}

test("the budget fits Ollama's window", async ({ page, standIn }) => {
  const server = await standIn('openai-compatible', { posesAs: 'Ollama', contextTokens: 4096 });
  server.script = [says('Hello to you.')];
  await openSettings(page);
  await addModel(page, server.connection);
  await startChat(page, 'Hello?');
  await expectAnswer(page, 'Hello to you.');
  await tab(page, 'Totals').click();
  await expect(fact(page, 'Context limit')).toHaveText("3,072 tokens, to fit the server's context window");
});

test('a 429 is retried in plain sight, and its wait can be cut short', async ({ page, server }) => {
  const busy = (seconds: string) => ({
    status: 429,
    message: 'Slow down.',
    headers: { 'retry-after': seconds },
  });
  server.script = [busy('0'), busy('110'), says('Here at last.')];
  await startChat(page, 'Hello?');
  await expect(transcript(page).getByRole('note')).toHaveText(/HTTP 429.*Slow down.*Retry 2 in 110 s\./);
  await button(page, 'Stop').click();
  await expectStop(page, 'cancelled');
  await button(page, 'Resume').click();
  await expectAnswer(page, 'Here at last.');
  await expect(page.getByRole('note')).toHaveCount(0);
});

test("a failed run asks for the key once its model's host has changed", async ({ page, server, standIn }) => {
  server.script = [{ status: 400, message: 'Not today.' }];
  await startChat(page, 'Hello?');
  await expect(transcript(page)).toContainText('Test the connection in Settings.');

  await transcript(page).getByRole('link', { name: 'Settings' }).click();
  await field(page, 'Base URL').fill((await standIn('openai-compatible')).connection.baseUrl);
  await page.goBack();
  await expect(transcript(page)).toContainText('If its server needs a key, enter it in Settings');
});

test('after lasting 5xx and a reload, the session asks for its key and goes on', async ({ page, server }) => {
  server.script = [
    calls('list_handles'),
    ...Array(6).fill({ status: 503, headers: { 'retry-after': '0' } }),
    says('Back again.'),
  ];
  await startChat(page, 'Hello?');
  await expectStop(page, 'error');
  await expect(inspector(page)).toContainText(/HTTP 503.*gave up after 6 tries/);

  await page.reload();
  await button(page, 'Resume').click();
  await expect(inspector(page)).toContainText('The server wants a key, and none was given');
  await transcript(page).getByRole('link', { name: 'Settings' }).click();
  await field(page, 'Key').fill(server.settings.apiKey);
  await page.goBack();
  await button(page, 'Resume').click();
  await expectAnswer(page, 'Back again.');
  expect(lastMessages(server).map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
});

test('a tab that is reloaded in the middle of a stream can go on', async ({ page, server }) => {
  await page.getByRole('checkbox', { name: /^Remember keys/ }).check();
  server.script = [calls('list_handles'), held(says('Never finished. '.repeat(10))).turn, says('Whole.')];
  await startChat(page, 'Hello?');
  await expect(page.getByRole('log')).toContainText('Never finished.');
  await page.reload();
  // The last page's worker takes a moment to die, and has the session until then.
  const heldLocks = () => page.evaluate(async () => JSON.stringify((await navigator.locks.query()).held));
  await expect.poll(heldLocks).not.toContain(workLock(''));
  await button(page, 'Resume').click();
  await expectAnswer(page, 'Whole.');
  await expect(page.getByRole('main')).not.toContainText('Never finished.');
});

test('a silent server times out twice, and the session goes on', async ({ page, server }) => {
  // The limit is three minutes, so the test rings the engine's long timers itself.
  await goTo(page, 'Sessions');
  const engine = await wakeEngine(page);
  const timers = await engine.evaluateHandle(() => {
    const [long, { setTimeout: set }] = [[], self];
    const spy = (ring, ms) => (ms >= 180_000 && long.push(ring), set(ring, ms));
    return Object.assign(self, { setTimeout: spy }) && long;
  });
  server.script = ['hang', 'hang', says('Awake.')];
  await startChat(page, 'Hello?');
  for (const requests of [1, 2]) {
    await expect.poll(() => server.received.length).toBe(requests);
    await timers.evaluate((long) => long.at(-1)());
  }
  await expectStop(page, 'error');
  await expect(inspector(page)).toContainText(/180 s.*gave up after 2 tries/);
  await button(page, 'Resume').click();
  await expectAnswer(page, 'Awake.');
});

test('bad arguments and an unknown tool are failed results that the model reads', async ({
  page,
  server,
}) => {
  server.script = [calls('read_handle', '{"handle": '), calls('launch'), says('Sorry.')];
  await startChat(page, 'Hello?');
  await expectAnswer(page, 'Sorry.');
  await expect(transcript(page).getByText('failed', { exact: true })).toHaveCount(2);
  const results = lastMessages(server).filter(({ role }) => role === 'tool');
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringContaining('JSON'),
    expect.stringContaining('launch'),
  ]);
});

test('"context too long" brings one compaction and one retry', async ({ page, server, file }) => {
  server.script = [says('A long answer. '.repeat(400))];
  await startChat(page, 'Hello?');
  await expectAnswer(page, 'A long answer.');
  const retried = held(says('A short one, after the summary.'));
  server.script = ['too-long', says('They said hello.'), retried.turn];
  await followUp(page, 'And now?');
  await expect(transcript(page)).toContainText('Compacted');
  retried.release();
  await expectAnswer(page, 'A short one');
  expect(server.received.map(({ isSummary }) => isSummary)).toEqual([false, false, true, false]);

  server.settings.contextTokens = 1;
  await attachFile(page, file('boiler.log', boilerLog));
  await followUp(page, 'What went wrong?');
  await expectStop(page, 'overflow');
  server.settings.contextTokens = 200_000;
  await button(page, 'Resume').click();
  await expectAnswer(page, 'valve stuck');
});
