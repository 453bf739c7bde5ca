import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { gzipSync } from 'fflate';
import { wakeEngine } from '../support/browser-actions';
import { expectAccessible } from './axe';
import { exportAs } from './exports';
import { asksBeforeClosing, fillStorage } from './full-storage';
import { boilerLog } from './logs';
import {
  alert,
  countOf,
  expectPayload,
  inStore,
  noise,
  note,
  openPayload,
  savedRows,
} from './storage-support';
import {
  ask,
  button,
  choosePolicy,
  download,
  drop,
  expect,
  expectStop,
  inspector,
  openFromMenu,
  openStart,
  region,
  test,
} from './support';

const devToolsOf = (page: Page) => page.context().newCDPSession(page);

async function askHere(page: Page, path: string) {
  await drop(page, path);
  await page.getByRole('textbox', { name: 'Question' }).fill('What went wrong?');
  await button(page, 'Ask').click();
  await expectStop(page, 'answered');
}

// A private window keeps its database in memory, and does not count its space as a profile on disk does.
const onDisk = test.extend({
  async context({ playwright, launchOptions, baseURL, viewport }, provide, info) {
    const options = { ...launchOptions, baseURL, viewport };
    const context = await playwright.chromium.launchPersistentContext(info.outputPath('profile'), options);
    await provide(context);
    await context.close();
  },
});

onDisk(
  'storage is full: the run goes on, and is saved once space is freed',
  async ({ page, file, baseURL }) => {
    await (
      await devToolsOf(page)
    ).send('Storage.overrideQuotaForOrigin', { origin: baseURL, quotaSize: 5.5e6 });
    await page.addInitScript(() => {
      navigator.storage.persist = async () => (sessionStorage.setItem('asked', 'yes'), false);
    });
    await ask(page, file('old.txt', noise('old', 3)), 'Old question');
    await expectStop(page, 'unanswered');
    expect(await page.evaluate(() => sessionStorage.getItem('asked'))).toBe('yes');
    const text = noise('new', 4);
    await ask(page, file('new.txt', text), 'New question');
    await expectStop(page, 'unanswered');
    await expect(note(page, 'not saved')).toContainText('storage is full');
    await button(page, 'Save again').click();
    await expect(alert(page)).toContainText('still not saved');
    await expectAccessible(page, 'storage notice');

    await page.getByRole('link', { name: 'Manage storage' }).click();
    await expect(savedRows(page)).toHaveText([/New question.*not saved/, /Old question.*MB/]);
    await expect(region(page, 'Storage')).toContainText(/MB used in all/);
    await button(page, /^Delete Old question/).click();
    await expectAccessible(page, 'storage settings');
    await button(page, 'Delete for good').click();
    await expect(region(page, 'Storage')).toContainText(/\d ?k?B used in all/i);
    await savedRows(page).getByRole('link', { name: 'New question' }).click();
    await button(page, 'Save again').click();
    await expect(note(page, 'not saved')).toBeHidden();
    await page.reload();
    await expectPayload(page, text);
  },
);

test('storage is full: a comparison and a game offer the same ways out', async ({ page }) => {
  await page.goto('/compare/?scenario=stale-balance&policy=none&policy=spillway');
  await region(page, 'Result').waitFor();
  const makeRoom = await fillStorage(page);
  await choosePolicy(page.getByRole('group', { name: 'Lane 1' }), 'masking');
  await expect(note(page, 'One run is not saved')).toContainText('storage is full');
  expect((await download(button(page, 'Export the run'))).name).toMatch(/^hide-old-results.*\.spillway$/);
  expect(await asksBeforeClosing(page)).toBe(true);

  await page.getByRole('banner').getByRole('link').first().click();
  await openFromMenu(page, 'Be the model');
  await button(page, 'Start').click();
  await expect(button(page, 'Export this session')).toBeVisible();
  await button(page, 'Give up').click();
  await button(page, 'Give up and see the answers').click();
  await region(page, 'Result').waitFor();
  await makeRoom();
  await button(page, 'Save again').click();
  await expect(note(page, 'not saved')).toBeHidden();
  expect(await countOf(page, 'sessions')).toBe(3);
});

test('storage is refused: the run goes on, its export is whole, and closing asks first', async ({
  page,
  otherPage,
  file,
}) => {
  await openStart(page);
  await wakeEngine(page);
  // What a browser does to a worker when the user blocks site data.
  await page.workers()[0].evaluate(async () => {
    const refusal = new DOMException('The user denied permission.', 'SecurityError');
    indexedDB.open = () => {
      throw refusal;
    };
    // Only now, so that no connection can be opened in place of the one that this ends.
    await new Promise((resolve) => (indexedDB.deleteDatabase('spillway').onsuccess = resolve));
    navigator.locks.request = navigator.locks.query = () => Promise.reject(refusal);
  });
  await askHere(page, file('boiler.log', boilerLog));
  await expect(note(page, 'not saved')).toContainText('Allow site data');
  await expect(note(page, 'not saved')).toContainText('memory notes could not be read');
  const { name, bytes } = await download(button(page, 'Export this session'));
  await openStart(otherPage);
  await drop(otherPage, file(name, bytes));
  await expectPayload(otherPage, boilerLog);

  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await expect(note(page, 'before this session could be saved')).toBeVisible();
  expect((await download(button(page, 'Export what is left'))).name).toBe(name);

  const [dialog] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe('beforeunload');
  await dialog.accept();
});

test('storage is cleared: the page says so, and saves new work without a reload', async ({
  page,
  file,
  baseURL,
}) => {
  const path = file('boiler.log', boilerLog);
  await ask(page, path, 'Lost question');
  await expectStop(page, 'unanswered');
  await (
    await devToolsOf(page)
  ).send('Storage.clearDataForOrigin', { origin: baseURL, storageTypes: 'indexeddb' });
  await expect(note(page, 'storage was cleared')).toContainText('Export what is left');
  await page.getByRole('banner').getByRole('link').first().click();
  await expect(region(page, 'Saved sessions')).toContainText('None yet');
  await askHere(page, path);
  await page.reload();
  await expectPayload(page, boilerLog);
});

test('a damaged chunk or page is named and left as it is', async ({ page, file }) => {
  const path = file('boiler.log', boilerLog);
  await ask(page, path, 'What went wrong?');
  await expectStop(page, 'answered');
  const url = page.url();
  await inStore(page, 'chunks', (chunks) => {
    const request = chunks.openCursor();
    request.onsuccess = () => {
      const cursor = request.result;
      if (cursor?.value.length > 100_000) cursor.update(cursor.value.fill(0, 50, 60));
      cursor?.continue();
    };
    return request;
  });
  const chunks = await countOf(page, 'chunks');
  await page.reload();
  await openPayload(page);
  await expect(inspector(page)).toContainText(/Chunk 1 of payload \w{12} is damaged.*again mends it/);
  expect(await countOf(page, 'chunks')).toBe(chunks);

  await ask(page, path, 'Once more');
  await expectStop(page, 'unanswered');
  await page.goto(url);
  await expectPayload(page, boilerLog);

  await inStore(page, 'pages', (pages) =>
    pages.put('{"type":"sta', [new URLSearchParams(location.search).get('id'), 0]),
  );
  await page.reload();
  await expect(alert(page)).toContainText("Page 1 of this session's log is damaged");
  expect(await inStore(page, 'pages', (pages) => pages.getAll())).toContain('{"type":"sta');
});

test('a file or a database from a newer version is named and left as it is', async ({ page, file }) => {
  const path = file('boiler.log', boilerLog);
  await ask(page, path, 'What went wrong?');
  await expectStop(page, 'answered');
  const url = page.url();
  const tar = gunzipSync((await exportAs(page, 'Session file')).bytes);
  tar.write('"version":7', tar.indexOf('"version":1'));
  await openStart(page);
  await drop(page, file('newer.spillway', gzipSync(tar, { filename: 'spillway.tar' })));
  await expect(alert(page)).toContainText(/^newer\.spillway: .*format version 7.*Update Spillway/);
  // With the engine warm, this fails before the session's page is up.
  await page.getByRole('link', { name: 'Back to the start' }).click();
  await expect(savedRows(page)).toHaveCount(1);
  await drop(page, file('empty.spillway', ''));
  await expect(alert(page)).toContainText('empty.spillway: The session file is cut short');

  await page.evaluate(async () => {
    for (const name of ['spillway', 'spillway-memory']) {
      const request = indexedDB.open(name, 7);
      await new Promise((resolve) => (request.onsuccess = resolve));
      request.result.close();
    }
  });
  await page.goto(url);
  await expect(alert(page)).toContainText(/saved sessions have format version 7.*left untouched/);
  await page.goto('/settings/');
  await expect(alert(page).filter({ hasText: 'memory notes have format version 7' }).first()).toBeVisible();
  await page.goto('/');
  await expect(alert(page)).toContainText('format version 7');
  await askHere(page, path);
  await expect(note(page, 'not saved')).toContainText('update Spillway');
  expect(await countOf(page, 'sessions')).toBe(1);
});
