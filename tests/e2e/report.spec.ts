import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { cli } from '../support/built-app';
import { exportAs, exportItem } from './exports';
import {
  button,
  download,
  expect,
  expectStep,
  fact,
  openTranscript,
  playhead,
  region,
  test,
} from './support';
import { claudeSession } from './transcript-files';

const MARKUP = '</script><!--<img src=x onerror=alert(1)>]]>&amp;';
const RESULTS = ['one', 'reading was in range\n'.repeat(3000), `${MARKUP} token=hunter2222`, 'four'];
const TRANSCRIPT = claudeSession(`${MARKUP}\u0001\ud83d`, RESULTS);

async function openOffline(page: Page, guard, path: string) {
  const { href } = pathToFileURL(path);
  guard.allowOrigin(href);
  await page.context().setOffline(true);
  await page.goto(href);
}

test('a report opens from disk with the network off, scrubs, and prints', async ({ page, file, guard }) => {
  const out = file('report.html', '');
  await cli('report', file('session.jsonl', TRANSCRIPT), '--out', out);
  await openOffline(page, guard, out);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Claude Code session');
  await expect(fact(page, 'Input tokens')).toContainText(/in 5 steps, (reported|counted) by/);
  await expectStep(page, 5);

  await page.keyboard.press('ArrowLeft');
  await expectStep(page, 4);
  const { x, y, width } = await playhead(page).boundingBox();
  await page.mouse.move(x + width / 2, y + 40);
  await page.mouse.down();
  await page.mouse.move(x - width * 1.5, y + 40);
  await page.mouse.up();
  await expectStep(page, 2);
  await expect(region(page, 'Window')).toContainText('Step 2');
  await button(page.getByRole('article', { name: 'oversized-result' }), 'Step 3').click();
  await expectStep(page, 3);

  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(region(page, 'Figures')).toHaveCSS('background-color', 'rgb(22, 28, 37)');
  await page.emulateMedia({ media: 'print' });
  await expect(region(page, 'Figures')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await page.evaluate(() => window.dispatchEvent(new Event('beforeprint')));
  await expect(page.getByRole('img', { name: /window's size/ })).toHaveAttribute('width', '700');
  expect(guard.requests.filter((url) => !url.startsWith('data:'))).toEqual([page.url()]);

  guard.allowError(/Content Security Policy/);
  await expect(page.addScriptTag({ content: 'document.title = "ran"' })).rejects.toThrow(
    'Content Security Policy',
  );
});

test('markup stays text in the app, the pictures and a report of a what-if', async ({
  page,
  file,
  guard,
}) => {
  await openTranscript(page, file('session.jsonl', TRANSCRIPT));
  await expect(page.getByRole('heading', { level: 1 })).toContainText(MARKUP);
  await expect(page.locator('img[onerror]')).toHaveCount(0);
  await button(page, 'What if…').click();
  await expect(page.locator('[data-kind=what-if]')).toBeVisible();

  const svg = (await exportAs(page, 'Timeline as SVG')).bytes.toString();
  expect(svg).not.toMatch(/var\(|class=|data-mark/);
  expect(svg).toContain('@font-face');
  const png = (await exportAs(page, 'Timeline as PNG')).bytes;
  expect(png.readUInt32BE(16)).toBe(2 * Number(/ width="(\d+)"/.exec(svg)[1]));

  await (await exportItem(page, 'Report')).click();
  await expect(page.getByRole('dialog')).toContainText('sizes only');
  await page.getByRole('checkbox', { name: 'Include text' }).check();
  await expect(region(page, 'Preview').getByRole('listitem').first()).toHaveText(`${MARKUP} token=[masked]`);
  await expect(page.getByRole('dialog')).toContainText('best effort');
  const { bytes } = await download(button(page, 'Save report'));
  expect(bytes.toString()).not.toContain('hunter2');
  await expect(button(page, 'Export')).toBeFocused();

  await openOffline(page, guard, file('report.html', bytes));
  await expect(page.getByRole('heading', { level: 1 })).toContainText(MARKUP);
  await expect(page.getByText(/^Both reached the end/)).toBeVisible();
  await page.keyboard.press('ArrowLeft');
  for (const name of ['Recorded', 'What if Spillway']) {
    await expect(region(page, `${name}: Window`)).toContainText(`${MARKUP} token=[masked]`);
  }
  await expect(page.locator('img')).toHaveCount(0);

  await openOffline(page, guard, file('timeline.svg', svg));
  await expect(page.locator('parsererror, img, script')).toHaveCount(0);
  await expect(page.locator('text').first()).toContainText(MARKUP);
  await expect(page.locator('g:has(> text:text-is("Tool results")) > rect')).toHaveAttribute(
    'fill',
    'rgb(233, 162, 59)',
  );
});

test('a comparison is reported with the same sentence, and a failed run is priced nowhere', async ({
  page,
  file,
  guard,
}) => {
  await page.goto('/compare/?scenario=failing-build&policy=none&policy=spillway&budget=8000&volume=1000');
  const sentence = await region(page, 'Result').getByRole('status').textContent();
  const failedThenPassed = [/^[^$]*Not priced[^$]*$/, /Answer correct.*\$/];
  await expect(page.locator('tbody tr')).toHaveText(failedThenPassed);
  await button(page, 'Present').click();
  await page.getByText('blanks the screen').waitFor();
  await page.keyboard.press('End');
  await expect(page.getByRole('region', { name: /^(Keep everything|Spillway)$/ })).toHaveText(
    failedThenPassed,
  );
  await expect(region(page, 'Spillway')).toContainText(/\$[\d.]+ a month, for 1,000 runs/);
  await button(page, 'Keep a report…').click();
  await expect(page.getByRole('checkbox', { name: 'Include text' })).toBeChecked();
  await page.getByRole('textbox', { name: 'Title' }).pressSequentially('Club 2.');
  const { name, bytes } = await download(button(page, 'Save report'));
  expect(name).toBe('club-2.html');

  await openOffline(page, guard, file('report.html', bytes));
  await expect(page.getByText(sentence)).toBeVisible();
  await expect(region(page, 'Figures').getByRole('group')).toHaveText(failedThenPassed);
  await expect(region(page, 'About these figures')).toContainText('rules, not a language model');
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await expect(playhead(page).and(page.locator('[aria-valuenow="2"]'))).toHaveCount(2);
});
