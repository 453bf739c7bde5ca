import type { Page } from '@playwright/test';
import { EMBEDDINGS_MODEL, startEmbeddingsServer } from '../support/embeddings-server';
import { startEverythingServer } from '../support/mcp-servers';
import { expectAccessible } from './axe';
import { boilerLog, FAULT } from './logs';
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
  picker,
  says,
  startChat,
  test,
  transcript,
} from './models-support';
import {
  button,
  choosePolicy,
  expect,
  expectStop,
  inspector,
  lastStep,
  playhead,
  region,
  rowInTranscript,
  runStatus,
} from './support';

const lookAround = (times: number) =>
  Array.from({ length: times }, (_, index) => calls('search_handles', { query: `word${index}` }));
const dialog = (page: Page) => page.getByRole('dialog');

test('a follow-up brings a file, and the box is ready for the next', async ({ page, server, file }) => {
  server.script = [says('Hello to you.')];
  await startChat(page, 'Hello?');
  await expectAnswer(page, 'Hello to you.');
  await attachFile(page, file('boiler.log', boilerLog));
  await expect(page.getByRole('list', { name: 'Attached files' })).toContainText('boiler.log');
  await expect(button(page, 'Send')).toBeDisabled();
  await followUp(page, 'What went wrong?');
  await expectAnswer(page, FAULT);
  await expect(await rowInTranscript(page, /offloaded$/)).toBeVisible();
  await expect(page.getByRole('list', { name: 'Attached files' })).toBeHidden();
  await expect(field(page, 'Follow-up')).toBeEmpty();
  await expect(field(page, 'Follow-up')).toBeFocused();
});

test('a run pauses, takes one step, stops, and resumes', async ({ page, server }) => {
  const [first, ...rest] = lookAround(3);
  const { turn, release } = held(first);
  server.script = [turn, ...rest, says('Nothing there.')];
  await startChat(page, 'Look around.');
  await expect.poll(() => server.received.length).toBe(1);
  await button(page, 'Pause run').click();
  await expect(page.getByRole('group', { name: 'The run' })).toContainText('Pausing after this step');
  await expectAccessible(page, 'a reply on its way');
  release();
  await expect(runStatus(page)).toHaveText('paused');
  expect(server.received).toHaveLength(1);

  await button(page, 'One step').click();
  await expect(playhead(page)).toHaveAttribute('aria-valuemax', '2');
  await expect(runStatus(page)).toHaveText('paused');
  await button(page, 'Stop').click();
  await expectStop(page, 'cancelled');
  expect(server.received).toHaveLength(2);

  await button(page, 'Resume').click();
  await expectAnswer(page, 'Nothing there.');
  expect(await lastStep(page)).toBe(4);
});

test('a fork from a step takes another model and policy, and leaves the original', async ({
  page,
  server,
  standIn,
}) => {
  const other = await standIn('anthropic', { model: 'second' });
  await addModel(page, other.connection);
  server.script = [...lookAround(2), says('The first view.')];
  other.script = [says('The second view.')];
  await startChat(page, 'Look around.');
  await expectAnswer(page, 'The first view.');

  await playhead(page).press('ArrowLeft');
  await button(page, 'Fork from step 2').click();
  await picker(dialog(page), 'Model').selectOption('second');
  await choosePolicy(dialog(page), 'lazy-pointer');
  await button(dialog(page), 'Fork').click();
  await expectAnswer(page, 'The second view.');
  await expect(region(page, 'Figures')).toContainText(/Fork from step 2 · second · policy Lazy/);
  expect(lastMessages(other).map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);

  await page.goBack();
  await expect(transcript(page)).toContainText('The first view.');
  await expect(transcript(page)).not.toContainText('The second view.');
});

test('a fork with an edited message forgets what came after it', async ({ page, server }) => {
  server.script = [says('Hello to you.'), says('Paris.'), says('Rome.')];
  await startChat(page, 'Hello?');
  await followUp(page, 'The capital of France?');
  await expectAnswer(page, 'Paris.');
  await button(transcript(page), /capital of France/).click();
  await button(page, 'Edit this message and fork').click();
  const message = dialog(page).getByRole('textbox', { name: 'Message' });
  await expect(message).toHaveValue('The capital of France?');
  await message.fill('The capital of Italy?');
  await button(dialog(page), 'Fork').click();
  await expectAnswer(page, 'Rome.');
  expect(lastMessages(server).map(({ text }) => text)).toEqual([
    'Hello?',
    'Hello to you.',
    'The capital of Italy?',
  ]);
});

test('of two servers with one model, a follow-up goes to the one that was chosen', async ({
  page,
  server,
  standIn,
}) => {
  const other = await standIn('openai-compatible');
  await addModel(page, other.connection);
  other.script = [says('One.'), says('Two.')];
  await goTo(page, 'Sessions');
  await button(page, 'Start a chat').click();
  await field(page, 'Question').fill('Count.');
  await picker(page, 'Model').selectOption({ label: `stand-in at ${new URL(other.origin).host}` });
  await button(page, 'Ask').click();
  await followUp(page, 'Go on.');
  await expectAnswer(page, 'Two.');
  expect(server.received).toEqual([]);
});

test('a token cap stops a run, which can go on', async ({ page, server }) => {
  await field(page, 'Tokens, in and out').fill('20000');
  const moreUsage = { prompt_tokens: 15_000, total_tokens: 15_000 };
  server.script = [{ ...lookAround(1)[0], moreUsage }, says('Done.')];
  await startChat(page, 'Look around.');
  await expectStop(page, 'step-limit');
  await expect(inspector(page)).toContainText('The token cap of 20,000 was reached');
  expect(server.received).toHaveLength(1);
  await button(page, 'Resume').click();
  await expectAnswer(page, 'Done.');
});

test("a cost cap needs a price, and goes by the user's", async ({ page, server }) => {
  server.script = [says('Cheap.')];
  await startChat(page, 'Look around.');
  await expectAnswer(page, 'Cheap.');
  await goTo(page, 'Settings');
  await field(page, 'Cost in dollars').fill('0.5');
  await page.goBack();
  await followUp(page, 'Once more.');
  await expect(page.getByText('Spillway has no price for the model "stand-in"')).toBeVisible();

  const rates = {
    input: 10_000,
    output: 10_000,
    cacheRead: 10_000,
    cacheWrite: 10_000,
    cacheWriteHour: 10_000,
  };
  const price = {
    name: 'dear',
    match: ['stand-in'],
    ...rates,
    cache: { lifetimeSeconds: 0, shortestTokens: 0 },
  };
  const otherTab = await page.context().newPage();
  await otherTab.goto('/settings/');
  await otherTab.evaluate(
    (table) => localStorage.setItem('spillway.prices', JSON.stringify({ version: 1, value: { table } })),
    { asOf: '2026-01-01', prices: [price] },
  );
  await otherTab.close();
  await expect(region(page, 'Figures')).toContainText('Cost at list price');
  await followUp(page, 'Once more.');
  await expectStop(page, 'step-limit');
  await expect(inspector(page)).toContainText('The cost cap of $0.50 was reached');
  expect(server.received).toHaveLength(1);
});

test('an MCP call asks first: refuse, allow once, always, and take that back', async ({
  page,
  server,
  own,
}) => {
  const mcp = await startEverythingServer();
  own(mcp, mcp.url);
  await button(page, 'Add a server').click();
  await field(page, 'Server URL').fill(mcp.url);
  await button(page, 'List tools').click();
  await expect(page.getByRole('checkbox', { name: 'echo', exact: true })).not.toBeChecked();

  const echoes = ['one', 'two', 'three', 'four'].map((message) => calls('echo', { message }));
  server.script = [...echoes, calls('get-sum', { a: 1, b: 2 }), says('Echoed.')];
  await startChat(page, 'Echo.');
  for (const [shown, answer] of [
    ['"one"', 'Refuse'],
    ['"two"', 'Allow once'],
    ['"three"', 'Always allow this tool'],
    ['get-sum', 'Close'],
  ]) {
    await expect(dialog(page)).toContainText(shown);
    if (answer === 'Refuse') await expectAccessible(page, 'approval');
    await button(dialog(page), answer).click();
  }
  // At once, while the last run may still be closing its servers.
  server.script.push(says('Still here.'));
  await followUp(page, 'Anything else?');
  await expectAnswer(page, 'Still here.');
  const refused = expect.stringContaining('did not allow');
  const results = lastMessages(server).filter(({ role }) => role === 'tool');
  expect(results.map(({ text }) => text)).toEqual([
    refused,
    'Echo: two',
    'Echo: three',
    'Echo: four',
    refused,
  ]);

  await goTo(page, 'Settings');
  await page.getByRole('checkbox', { name: /^echo at / }).click();
  server.script = [echoes[0]];
  await startChat(page, 'Echo.');
  await expect(dialog(page)).toContainText('"one"');
});

test('a message is kept if its run cannot start', async ({ page, server }) => {
  server.script = [says('Hello to you.')];
  await startChat(page, 'Hello?');
  await expectAnswer(page, 'Hello to you.');
  await goTo(page, 'Settings');
  await button(page, 'Add a server').click();
  await field(page, 'Server URL').fill(`${server.origin}/mcp`);
  await page.goBack();
  await followUp(page, 'A message that took thought.');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('MCP');
  await expect(field(page, 'Follow-up')).toHaveValue('A message that took thought.');
});

test('with an embeddings endpoint, a search finds other words for the same thing', async ({
  page,
  server,
  own,
  file,
}) => {
  const embeddings = await startEmbeddingsServer({ apiKey: 'embeddings-key' });
  own(embeddings, embeddings.baseUrl);
  const search = calls('search_handles', { query: 'disk full' });
  server.script = [
    says('Ready.'),
    calls('open_file', { name: 'boiler.log' }),
    search,
    says('Not found.'),
    search,
    says('Found.'),
  ];
  await startChat(page, 'Hello?');
  await attachFile(page, file('boiler.log', boilerLog.replace(FAULT, 'the volume is exhausted')));
  await followUp(page, 'Is a disk full?');
  await expectAnswer(page, 'Not found.');
  expect(lastMessages(server).at(-1).text).toContain('ranked by keywords');
  expect(lastMessages(server).at(-1).text).not.toContain('exhausted');

  await goTo(page, 'Settings');
  await field(page, 'Embeddings URL').fill(embeddings.baseUrl);
  await field(page, 'Embeddings model').fill(EMBEDDINGS_MODEL);
  await field(page, 'Embeddings key').fill('embeddings-key');
  await page.goBack();
  await followUp(page, 'Try again.');
  await expectAnswer(page, 'Found.');
  expect(lastMessages(server).at(-1).text).toMatch(/ranked by meaning[^]*the volume is exhausted/);
});
