import { createHash } from 'node:crypto';
import type { Page } from '@playwright/test';
import { wakeEngine } from '../support/browser-actions';
import { button, clickMark, download, expect, inspector, marks, region, tab } from './support';

/** Text that the browser cannot compress, so that it takes the space that it should. */
export function noise(seed: string, megabytes: number) {
  const bytes = createHash('shake256', { outputLength: megabytes * 750_000 }).update(seed);
  return `${bytes.digest('base64').replace(/.{100}/g, '$&\n')}\n`;
}

export const alert = (page: Page) => page.getByRole('main').getByRole('alert');
export const note = (page: Page, text: string) => page.getByRole('note').filter({ hasText: text });
export const savedRows = (page: Page) => region(page, 'Saved sessions').getByRole('listitem');

export async function deleteSession(page: Page, title: string) {
  await button(page, new RegExp(`^Delete ${title}`)).click();
  await button(page, 'Delete for good').click();
}

export async function openPayload(page: Page) {
  await clickMark(marks(page, 'handle').first());
  await tab(inspector(page), 'Payload').click();
}

export async function expectPayload(page: Page, text: string) {
  await openPayload(page);
  const { bytes } = await download(button(page, 'Download the payload'));
  expect(bytes.toString() === text, 'The payload reads back whole').toBe(true);
}

/** Runs `body`, a function of an object store, on the app's database, and gives the result of its request. */
export const inStore = (page: Page, store: string, body: (store: IDBObjectStore) => IDBRequest) =>
  page.evaluate<never>(`new Promise((resolve, reject) => {
    indexedDB.open('spillway').onsuccess = ({ target: { result: database } }) => {
      const tx = database.transaction('${store}', 'readwrite');
      const request = (${body})(tx.objectStore('${store}'));
      tx.oncomplete = () => resolve(request.result);
      tx.onabort = () => reject(tx.error);
      database.close();
    };
  })`);

export const countOf = (page: Page, store: string) => inStore(page, store, (values) => values.count());

/** The write ids of the chunks that no payload's record names. */
export async function strayChunks(page: Page) {
  const keys: [string, number][] = await inStore(page, 'chunks', (chunks) => chunks.getAllKeys());
  const payloads: { write: string }[] = await inStore(page, 'payloads', (values) => values.getAll());
  return keys.filter(([write]) => !payloads.some((payload) => payload.write === write));
}

/** Starts the incident, and holds its worker still once a few chunks of the big log are stored. */
export async function stallInOffload(page: Page) {
  const worker = await wakeEngine(page);
  await worker.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    const { addEventListener } = IDBTransaction.prototype;
    const stalled = new WeakSet();
    IDBObjectStore.prototype.put = function (value, key) {
      if (this.name === 'chunks' && key[1] === 3) stalled.add(this.transaction);
      return put.call(this, value, key);
    };
    IDBTransaction.prototype.addEventListener = function (type, listener) {
      addEventListener.call(this, type, (event) => stalled.has(this) || listener(event));
    };
  });
  await page.getByRole('link', { name: 'Run the example' }).click();
  await expect.poll(() => strayChunks(page)).toHaveLength(3);
  return worker;
}
