import { expect, type Page } from '@playwright/test';

/** Makes the engine's writes fail as a full disk does, until the function that it returns is called. */
export async function fillStorage(page: Page) {
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  const [engine] = page.workers();
  const restore = await engine.evaluateHandle(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('No room.', 'QuotaExceededError');
    };
    return () => void (IDBObjectStore.prototype.put = put);
  });
  return () => restore.evaluate((undo) => undo());
}

export const asksBeforeClosing = (page: Page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
