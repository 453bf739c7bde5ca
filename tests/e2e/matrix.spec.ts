import type { Page } from '@playwright/test';
import { expectAccessible } from './axe';
import { goTo, held, picker, says, test } from './models-support';
import { asksBeforeClosing, fillStorage } from './full-storage';
import { note } from './storage-support';
import { button, download, expect, expectStop, inspector, openFromMenu, region, runStatus } from './support';

const cell = (page: Page, name: RegExp) => region(page, 'Pass rate').getByRole('link', { name });
const tick = (page: Page, name: string) => page.getByRole('checkbox', { name, exact: true }).check();

test('the matrix fills in, saves no session, exports, and opens a cell by keyboard', async ({ page }) => {
  await page.goto('/matrix/?scenario=failing-build&policy=spillway&seeds=2');
  await button(page, 'Run').click();
  await expect(page.getByRole('status')).toHaveText('2 of 2 runs done.');
  await tick(page, 'Truncate');
  await expect(page).toHaveURL(/policy=spillway&policy=truncate&seeds=2/);
  await button(page, 'Run the rest').click();
  await expect(cell(page, /^Truncate on failing-build: 0\/2 passed.* 2 wrong answer/)).toBeVisible();
  await expect(region(page, 'Cost against pass rate').getByRole('listitem')).toHaveCount(2);
  const { bytes } = await download(button(page, 'Export CSV'));
  expect(String(bytes)).toContain('"failing-build","spillway","built-in",2,2,1,0,"counted"');

  await goTo(page, 'Sessions');
  await expect(region(page, 'Saved sessions').getByRole('link')).toHaveCount(0);
  await page.goBack();
  await page.getByLabel('A cell opens').selectOption('seed 2');
  await page.getByLabel('A cell opens').press('Tab');
  await expect(page.locator(':focus')).toHaveText('failing-build');
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowDown');
  await expect(page.locator(':focus')).toHaveAttribute('href', /policy=truncate&seed=2/);
  await page.keyboard.press('Enter');
  await expectStop(page, 'answered');
  await expect(runStatus(page)).toContainText('answer wrong');
});

test('a product is compared at the budget that it was made for, unless you set another', async ({ page }) => {
  await page.goto('/matrix/?scenario=failing-build&policy=spillway&seeds=1');
  const heading = page.getByRole('columnheader', { name: 'failing-build' });
  await expect(heading).toContainText('limit 48k tokens');
  await tick(page, 'Claude Code');
  await expect(heading).toContainText('limit 200k tokens');
  await button(page, 'Run').click();
  await expect(page.getByRole('status')).toHaveText('2 of 2 runs done.');
  await expect(cell(page, /^Spillway on/)).toHaveAttribute('href', /budget=200000/);
  await picker(page, 'Context limit').selectOption('scenario');
  await expect(page.getByRole('status')).toHaveText('0 of 2 runs done.');
  await expect(page.getByRole('main')).toContainText(
    'made for a context limit of 200,000 tokens, and has less here',
  );

  await page.goto('/compare/?scenario=failing-build&policy=claude-code&policy=spillway');
  await expect(region(page, 'Result').getByText('context limit 200k tokens')).toHaveCount(2);
  await expect(region(page, 'Result')).toContainText('so every policy here has that limit');
  await picker(page, 'Context limit').selectOption('48000');
  await expect(region(page, 'Result').getByText('context limit 48k tokens')).toHaveCount(2);
});

test('a connected model runs once its cost is accepted, outlasts full storage, and a cell opens the very session', async ({
  page,
  server,
}) => {
  await openFromMenu(page, 'Matrix');
  await button(page, 'Clear scenarios').click();
  await button(page, 'Clear policies').click();
  await tick(page, 'failing-build');
  await tick(page, 'Spillway');
  await page.getByLabel('Seeds').fill('2');
  await picker(page, 'Model').selectOption('stand-in');
  await button(page, 'Run').click();
  await expect(page.getByRole('dialog')).toContainText(
    /2 runs with stand-in will likely cost about \$.*rehearsed/,
  );
  expect(server.received).toEqual([]);
  await expectAccessible(page, 'cost');

  const makeRoom = await fillStorage(page);
  server.script = [says('Answer: gremlins'), held(says('Never finished')).turn];
  await button(page, 'Start 2 runs').click();
  await expect.poll(() => server.received.length).toBe(2);
  await button(page, 'Cancel').click();
  await expect(page.getByRole('status')).toHaveText('Cancelled. 1 of 2 runs done.');
  await expect(note(page, '2 runs are not saved')).toContainText('storage is full');
  expect(await asksBeforeClosing(page)).toBe(true);
  await makeRoom();
  await button(page, 'Save again').click();
  await expect(note(page, 'not saved')).toBeHidden();
  expect(await asksBeforeClosing(page)).toBe(false);
  await page.reload();
  await cell(page, /^Spillway on failing-build: 0\/1 passed.*wrong answer/).click();
  await expect(inspector(page)).toContainText('gremlins');
  expect(server.received).toHaveLength(2);
});
