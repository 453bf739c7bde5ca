import { wakeEngine } from '../support/browser-actions';
import { START_PAGE_BYTES, weighStartPage } from '../support/script-weight';
import { test } from './finished-incident';
import { clickMark, expect, inspector, marks, openStart, region, tab } from './support';

const overhang = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

for (const width of [1440, 1024, 390]) {
  test(`no page scrolls sideways at ${width} pixels`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => overhang(page)).toBeLessThanOrEqual(0);
    for (const path of ['/', '/scenarios/', '/digest/', '/spend/']) {
      await page.goto(path);
      await expect.poll(() => overhang(page)).toBeLessThanOrEqual(0);
    }
  });
}

test('the start page stays light with a session listed, and starts the engine only when reached for', async ({
  page,
}) => {
  // Or what the session's page is still fetching would count.
  await page.goto('about:blank');
  const { bytes, files } = await weighStartPage(page);
  await expect(region(page, 'Saved sessions').getByRole('listitem')).not.toHaveCount(0);
  expect(files).toBeGreaterThan(3);
  expect(bytes).toBeLessThan(START_PAGE_BYTES);
  expect(page.workers()).toEqual([]);
  await wakeEngine(page);
});

test('the start page shows its picture and all its ways in without scrolling', async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await openStart(page);
  await expect(page.getByRole('img', { name: /^A bar for each of \d+ steps/ })).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('group', { name: 'Other things to do' })).toBeInViewport({ ratio: 1 });
});

test('a narrow screen shows the panes as tabs, and a mark brings up the inspector', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 1400 });
  await tab(page, 'Transcript').click();
  await expect(region(page, 'Transcript')).toBeVisible();
  await expect(inspector(page)).toHaveCount(0);
  await clickMark(marks(page, 'handle').first());
  await expect(inspector(page)).toContainText('cluster events');
});

test('light and dark follow the system, in the editor too', async ({ page }) => {
  await clickMark(marks(page, 'handle').first());
  await tab(inspector(page), 'Payload').click();
  const surfaces = [inspector(page), inspector(page).locator('.monaco-editor-background')];
  const isDark = (surface) =>
    surface.evaluate((element) => Number(/\d+/.exec(getComputedStyle(element).backgroundColor)[0]) < 128);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    for (const surface of surfaces) await expect.poll(() => isDark(surface)).toBe(colorScheme === 'dark');
  }
});
