import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { exportAs } from './exports';
import {
  addModel,
  expectAnswer,
  field,
  followUp,
  goTo,
  openSettings,
  picker,
  PROVIDERS,
  says,
  startChat,
  test,
} from './models-support';
import { button, expect, expectStop, inspector, region } from './support';

const rememberKeys = (page: Page) => page.getByRole('checkbox', { name: /^Remember keys/ });
const localText = (page: Page) =>
  page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie]));

/** Every record of every database, with its bytes read as text. */
const indexedText = (page: Page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    async function textOf(value) {
      if (value instanceof Blob) return value.text();
      if (value instanceof ArrayBuffer || ArrayBuffer.isView(value))
        return new TextDecoder().decode(value as ArrayBuffer);
      if (value === null || typeof value !== 'object') return String(value);
      return (await Promise.all(Object.values(value).map(textOf))).join('\n');
    }
    const records = [];
    for (const { name } of await indexedDB.databases()) {
      const database = (await result(indexedDB.open(name))) as IDBDatabase;
      for (const store of database.objectStoreNames) {
        records.push(await result(database.transaction(store).objectStore(store).getAll()));
      }
      database.close();
    }
    return textOf(records);
  });

for (const provider of PROVIDERS) {
  test(`${provider}: the connection test names each cause`, async ({ page, standIn, guard }) => {
    guard.allowError(/blocked by CORS policy/);
    const server = await standIn(provider);
    const { baseUrl, model, apiKey } = server.connection;
    await openSettings(page);
    const form = await addModel(page, server.connection);
    const report = region(page, 'Models on a server')
      .getByRole('alert')
      .or(region(page, 'Models on a server').getByRole('status'));
    async function expectReport(text: string | RegExp) {
      await button(form, 'Test connection').click();
      await expect(report).toContainText(text);
    }
    await expectReport('stand-in responded, and can call tools');

    for (const [name, wrong, right, cause] of [
      ['Key', 'sk-not-the-right-key', apiKey, 'refused the key'],
      ['Model name', 'no-such-thing', model, 'no such model'],
      ['Base URL', `${server.origin}/elsewhere`, baseUrl, 'no such API'],
    ]) {
      await field(form, name).fill(wrong);
      await expect(report, 'A report on other settings goes').toBeHidden();
      await expectReport(cause);
      await expect(report).not.toContainText('not-the-right');
      await field(form, name).fill(right);
    }
    server.settings.supportsTools = false;
    await expectReport('cannot call tools');
    server.settings.cors = false;
    await expectReport(new RegExp(`CORS.*allow ${new URL(page.url()).origin}`));
    await server.close();
    await expectReport('that the server is running');
  });
}

test('a ready setting fills in its address, and calls nothing', async ({ page }) => {
  await openSettings(page);
  await button(page, 'Anthropic').click();
  await expect(field(page, 'Base URL')).toHaveValue('https://api.anthropic.com/v1');
  await expect(picker(page, 'Protocol')).toHaveValue('anthropic');
  await button(page, 'Remove this model').click();
  await button(page, 'Remove').click();
  await expect(field(page, 'Base URL')).toBeHidden();
});

test('a key is stored only when asked, and then only in localStorage', async ({ page, server, guard }) => {
  const { apiKey, baseUrl } = server.connection;
  const secrets = new RegExp(`${apiKey}|secret-in-address`);
  const addresses = [];
  page.on('framenavigated', (frame) => addresses.push(frame.url()));
  await field(page, 'Base URL').fill(`${baseUrl}?api-version=7&key=secret-in-address`);
  server.script = [
    says(`You sent ${apiKey}, thank you.`),
    { status: 400, message: `A curious key: ${apiKey}` },
  ];
  await startChat(page, 'A telling question?');
  await expectAnswer(page, 'thank you');
  await followUp(page, 'Again?');
  await expectStop(page, 'error');
  await expect(inspector(page)).toContainText('A curious key: [hidden]');
  const exported = gunzipSync((await exportAs(page, 'Session file')).bytes).toString();
  expect(await localText(page)).not.toMatch(secrets);

  await goTo(page, 'Settings');
  await rememberKeys(page).check();
  await page.reload();
  await expect(field(page, 'Key')).toHaveValue(apiKey);
  await expect(field(page, 'Base URL')).toHaveValue(/secret-in-address/);
  server.script = [says('Remembered.')];
  await startChat(page, 'And now?');
  await expectAnswer(page, 'Remembered.');
  for (const text of [exported, await indexedText(page)]) {
    expect(text).toContain('A telling question?');
    expect(text).not.toMatch(secrets);
  }
  expect([...addresses, ...guard.requests].join()).not.toContain(apiKey);
  expect(addresses.join()).not.toMatch(secrets);

  await goTo(page, 'Settings');
  await rememberKeys(page).uncheck();
  expect(await localText(page)).not.toMatch(secrets);
  await page.reload();
  await expect(field(page, 'Base URL')).toHaveValue(`${baseUrl}?api-version=7&key=[hidden]`);
  await expect(field(page, 'Key')).toBeEmpty();
  await expect(region(page, 'Models on a server')).toContainText(
    `stored only ${baseUrl}?api-version=7&key=[hidden]`,
  );
  await expect(button(page, 'Test connection')).toBeDisabled();
  const sent = server.received.length;
  await startChat(page, 'Without the key?');
  await expect(page.getByText('Type the whole address again in Settings')).toBeVisible();
  expect(server.received).toHaveLength(sent);
});

test('a key stays behind when its address changes', async ({ page, server }) => {
  await field(page, 'Base URL').fill('http://127.0.0.1:1/v1');
  await expect(field(page, 'Key')).toBeEmpty();
  await expect(region(page, 'Models on a server')).toContainText(`You typed the key for ${server.origin}`);
  await button(page, 'use the same key for http://127.0.0.1:1').click();
  await expect(field(page, 'Key')).toHaveValue(server.connection.apiKey);
});

test('pages load cleanly with stored settings, which other tabs share', async ({ page, server, context }) => {
  await field(page, 'Cost in dollars').fill('0.05');
  await rememberKeys(page).check();
  await button(page, 'Add a server').click();
  await field(page, 'Server URL').fill(`${server.origin}/mcp/`);

  const other = await context.newPage();
  await other.goto('/');
  await button(other, 'Start a chat').click();
  await expect(picker(other, 'Model')).toContainText('stand-in');
  await other.goto('/settings/');
  await expect(field(other, 'Cost in dollars')).toHaveValue('0.05');
  await rememberKeys(page).uncheck();
  await field(page, 'Model name').fill('renamed');
  await expect(field(other, 'Model name')).toHaveValue('renamed');
  await expect(field(other, 'Server URL')).toHaveValue(`${server.origin}/mcp/`);
});

test("a later release's settings are left alone, and the page says so", async ({ page }) => {
  const later = JSON.stringify({ version: 2, value: { models: 'another shape' } });
  await page.addInitScript((text) => (localStorage['spillway.settings'] ??= text), later);
  await page.goto('/settings/');
  const alert = page.getByRole('main').getByRole('alert');
  await expect(alert).toContainText('could not be read');
  await field(page, 'Cost in dollars').fill('1');
  await expect(alert).toContainText('could not be saved');
  expect(await page.evaluate(() => localStorage['spillway.settings'])).toBe(later);
});
