import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { cli } from '../support/built-app';
import { exportAs } from './exports';
import { test } from './finished-incident';
import {
  button,
  clickMark,
  drop,
  editorLine,
  expect,
  expectStop,
  inspector,
  lastStep,
  marks,
  openStart,
  region,
  tab,
} from './support';

test('a compaction opens as a diff of what went and what came', async ({ page }) => {
  await page.getByRole('combobox', { name: 'Filter the transcript' }).selectOption('Edits');
  await button(region(page, 'Transcript'), /Compacted/)
    .first()
    .click();
  const diff = inspector(page).locator('.monaco-diff-editor');
  await expect(diff.locator('.line-delete').first()).toBeVisible();
  await expect(diff.locator('.line-insert').first()).toBeVisible();
  await expect(diff.locator('.editor.modified')).toContainText(/Summary\sof\ssteps/);

  await tab(inspector(page), 'Blocks').click();
  await expect(inspector(page).getByRole('listitem').first()).toContainText(/^Summary of steps.*\+/);
});

test("a pointer's line link opens that very line of the 40 MB payload", async ({ page }) => {
  await clickMark(marks(page, 'handle').first());
  const pointer = inspector(page).getByRole('tabpanel', { name: 'Pointer' });
  await expect(pointer).toContainText(/log · 4\d(\.\d)? MB/);
  const [, line, reason, pod] = /L(\d{5,}) Warning (\w+) (pod\/\S+)/.exec(await pointer.innerText());
  await button(pointer, `L${line}`).click();
  await expect.poll(() => editorLine(inspector(page), Number(line))).toMatch(new RegExp(`${reason} +${pod}`));

  await inspector(page).getByRole('spinbutton', { name: 'Go to line' }).fill('2');
  await page.keyboard.press('Enter');
  await expect(inspector(page)).toContainText(/Lines 1–[\d,]+ of/);
});

test('a retrieval runs again with other arguments, and the session stays as it was', async ({ page }) => {
  const steps = await lastStep(page);
  await clickMark(marks(page, 'block').first());
  await expect(inspector(page).getByRole('tabpanel', { name: 'Result' })).toContainText(/L\d+/);
  const recorded = await inspector(page).getByRole('tabpanel').locator('pre').textContent();

  await tab(inspector(page), 'Try a retrieval').click();
  const reply = inspector(page).getByRole('group', { name: 'Reply' });
  await button(inspector(page), 'Run').click();
  await expect(reply.locator('pre')).toHaveText(recorded);

  await inspector(page).getByRole('textbox', { name: 'Pattern' }).fill('SuccessfulCreate');
  await button(inspector(page), 'Run').click();
  await expect(reply).toContainText(/L\d+: .*Normal +SuccessfulCreate/);
  await expect(reply).toContainText(/This reply is [\d,]+ tokens/);
  expect(await lastStep(page)).toBe(steps);
});

test('search reaches into the 40 MB payload', async ({ page }) => {
  await page.getByRole('searchbox').fill('successfulcreate');
  await region(page, 'Search results').getByTitle('get_events').first().click();
  await expect(inspector(page).locator('.view-lines')).toContainText('SuccessfulCreate');
});

test("the export is the command line's, and opens in another browser with its payloads", async ({
  page,
  otherPage,
  file,
}) => {
  const fromCli = file('cli.spillway', '');
  const [{ name, bytes }] = await Promise.all([
    exportAs(page, 'Session file'),
    cli('run', 'incident', '--out', fromCli),
  ]);
  expect(name).toMatch(/\.spillway$/);
  expect(gunzipSync(bytes).equals(gunzipSync(readFileSync(fromCli))), 'Logs and payloads are equal').toBe(
    true,
  );

  await openStart(otherPage);
  await drop(otherPage, file(name, bytes));
  await expectStop(otherPage, 'answered');
  await clickMark(marks(otherPage, 'handle').first());
  const [, recordedHash] = await inspector(otherPage)
    .getByText(/sha256 \w+/)
    .textContent()
    .then((text) => /sha256 (\w+)/.exec(text));
  await tab(inspector(otherPage), 'Payload').click();
  await button(otherPage, 'Verify its hash').click();
  await expect(inspector(otherPage)).toContainText(`The stored bytes match sha256 ${recordedHash}`);
});
