import { expect, type Locator, type Page } from '@playwright/test';

/** Drags files or folders in from the desktop: the browser itself makes the events, as it does for a person. */
export async function drop(page: Page, paths: string | string[], target: Locator = page.getByRole('banner')) {
  // Just after a navigation, the element that was found may be replaced before it is scrolled to.
  await expect(() => target.scrollIntoViewIfNeeded()).toPass({ timeout: 10_000 });
  const { x, y, width, height } = await target.boundingBox();
  const data = { items: [], files: [paths].flat(), dragOperationsMask: 1 };
  const devTools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devTools.send('Input.dispatchDragEvent', { type, x: x + width / 2, y: y + height / 2, data });
  }
  await devTools.detach();
}

/** Opens the start page, and waits until its scripts run: until then, a click or a drop would be lost. */
export async function openStart(page: Page, origin = '') {
  await page.goto(`${origin}/`);
  const saved = page.getByRole('region', { name: 'Saved sessions' });
  await saved.getByRole('list').or(saved.getByText('None yet')).waitFor();
}

/** The start page has no engine until the user reaches for something. Waits until its code has run. */
export async function wakeEngine(page: Page) {
  const started = page.workers()[0] ?? page.waitForEvent('worker');
  await page.getByRole('link', { name: 'Run the example' }).hover();
  // The page waits on a lock of the engine's, to learn of its death.
  const isWatched = async () =>
    (await navigator.locks.query()).pending.some(({ name }) => name.startsWith('spillway/worker/'));
  await expect.poll(() => page.evaluate(isWatched), { intervals: [20] }).toBe(true);
  return started;
}
