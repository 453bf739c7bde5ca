import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { startEverythingServer } from '../support/mcp-servers';
import { expectAccessible } from './axe';
import { doubleClick, doubleEnter, doubleSpace, doubleTap, holdEnter } from './double-press';
import {
  calls,
  expectAnswer,
  field,
  lastMessages,
  openSettings,
  says,
  startChat,
  test,
} from './models-support';
import { button, drop, expect, expectStop, region, tab } from './support';

const dialog = (page: Page) => page.getByRole('dialog');

test('a double click, a double tap or a doubled Enter on “Allow once” leaves the next call to be answered', async ({
  page,
  server,
  own,
}) => {
  const mcp = await startEverythingServer();
  own(mcp, mcp.url);
  await button(page, 'Add a server').click();
  await field(page, 'Server URL').fill(mcp.url);
  const ways = [doubleClick, doubleTap, doubleEnter, holdEnter];
  const echo = (message: string) => calls('echo', { message });
  server.script = [...ways.flatMap((_, at) => [echo(`seen ${at}`), echo(`next ${at}`)]), says('Echoed.')];
  await startChat(page, 'Echo.');
  for (const [at, press] of ways.entries()) {
    await expect(dialog(page)).toContainText(`seen ${at}`);
    const expectNext = () => expect(dialog(page)).toContainText(`next ${at}`);
    await press(button(page, 'Allow once'), expectNext);
    await expectNext();
    await button(page, 'Refuse').click();
  }
  await expectAnswer(page, 'Echoed.');
  const results = lastMessages(server).filter(({ role }) => role === 'tool');
  expect(results.map(({ text }) => text)).toEqual(
    ways.flatMap((_, at) => [`Echo: seen ${at}`, expect.stringContaining('did not allow')]),
  );
});

test('a double click on Save keeps the policy, and deleting it asks first', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build&whatif=truncate');
  await tab(page, 'Share').click();
  await field(page, 'Name').fill('Tight');
  await doubleClick(button(page, 'Save'), () => button(page, 'Delete').waitFor());
  await expect(dialog(page)).toBeHidden();
  await button(page, 'Delete').click();
  await button(page, 'Keep').click();
  await expect(region(page, 'Policy')).toContainText('Saved in this browser');
  await button(page, 'Delete').click();
  await button(page, 'Delete for good').click();
  await expect(region(page, 'Policy')).not.toContainText('Saved in this browser');
});

test('a double click on Save does not overwrite another document of that name', async ({ page, file }) => {
  await openSettings(page);
  const documents = page.getByRole('group', { name: 'Knowledge base' });
  await documents.locator('input').setInputFiles(file('runbook.md', 'The first.'));
  await button(page, 'New document').click();
  await field(page, 'Name').fill('runbook.md');
  await doubleClick(button(page, 'Save'), () => button(page, 'Replace version 1').waitFor());
  await button(page, 'Discard changes').click();
  await expect(documents).toContainText('1 line · version 1');
});

test('removing a model or a server asks first, and a double click removes only one', async ({ page }) => {
  await openSettings(page);
  for (const [add, remove] of [
    ['Another server', 'Remove this model'],
    ['Add a server', 'Remove this server'],
  ]) {
    const bins = button(page, remove);
    await button(page, add).click();
    await button(page, add).click();
    await doubleClick(bins.first(), () => dialog(page).waitFor());
    await expectAccessible(page, 'confirmation');
    await doubleClick(button(page, 'Remove'), () => expect(bins).toHaveCount(1));
    await expect(dialog(page)).toBeHidden();
    await expect(bins).toHaveCount(1);
  }
});

test('a double press plays one turn of the game, and giving up asks first', async ({ page }) => {
  await page.goto('/play/?scenario=failing-build');
  await button(page, 'Start').click();
  const results = region(page, 'Your window').getByRole('heading', { name: 'Result of run_tests' });
  const turn = region(page, 'Your move').getByRole('status');
  for (const [played, press] of [doubleClick, doubleEnter, holdEnter].entries()) {
    const expectOneMore = async () => {
      await expect(turn).toHaveText('Your turn.');
      await expect(results).toHaveCount(played + 1);
    };
    await field(page, 'Say something first (optional)').fill('Again.');
    await press(button(page, 'Call run_tests'), expectOneMore);
    await expectOneMore();
  }
  await button(page, 'Give up').click();
  await button(page, 'Keep playing').click();
  await expect(turn).toHaveText('Your turn.');
});

test('a double click on Next skips no look, and starting again or removing a lesson asks first', async ({
  page,
  file,
}) => {
  const lesson = {
    ...JSON.parse(readFileSync('lib/demo/lessons/built-in/offloading.json', 'utf8')),
    title: 'Mine',
  };
  await openSettings(page);
  await drop(page, file('mine.json', JSON.stringify(lesson)));
  const panel = region(page, 'Lesson');
  await panel.getByRole('radio').nth(1).check();
  await button(panel, 'Answer, and see the run').click();
  const expectFirstLook = () => expect(panel).toContainText('· 1 of 2');
  await doubleClick(button(panel, 'Next'), expectFirstLook);
  await button(panel, 'Start again').click();
  await button(page, 'Keep my progress').click();
  await expectFirstLook();
  await button(panel, 'Start again').click();
  await button(page, 'Erase and start again').click();
  await expect(button(panel, 'Answer, and see the run')).toBeVisible();

  await page.getByRole('link', { name: 'All lessons' }).click();
  await button(page, 'Remove Mine').click();
  await expect(dialog(page)).toContainText('Remove the lesson “Mine”?');
  await button(page, 'Remove').click();
  await expect(button(page, 'Remove Mine')).toBeHidden();
});

test('a double click starts the matrix and does not cancel it, and a reload keeps the results', async ({
  page,
}) => {
  await page.goto('/matrix/?scenario=failing-build&policy=spillway&seeds=2');
  await doubleClick(button(page, 'Run'), () => button(page, /Cancel|Run again/).waitFor());
  await expect(page.getByRole('status')).toHaveText('2 of 2 runs done.');
  await page.reload();
  await expect(page.getByRole('status')).toHaveText('2 of 2 runs done.');
  await expect(region(page, 'Pass rate').getByRole('link', { name: '2/2 passed' })).toBeVisible();
});

test('a control that is meant for fast clicks takes both, and so does text', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build');
  await expectStop(page, 'answered');
  await doubleClick(button(page, 'Speed: 1×'), () => button(page, 'Speed: 2×').waitFor());
  await expect(button(page, 'Speed: 4×')).toBeVisible();

  await region(page, 'Figures')
    .getByText('Cost')
    .first()
    .dblclick({ position: { x: 5, y: 5 } });
  expect(await page.evaluate(() => String(getSelection()))).toContain('Cost');

  const followUp = field(page, 'Follow-up');
  await followUp.press('Shift+Enter');
  await followUp.press('Shift+Enter');
  await expect(followUp).toHaveValue('\n\n');
});

test('a quick second Space on the Replay button pauses', async ({ page }) => {
  await page.clock.install({ time: 0 });
  for (const path of ['/session/?scenario=failing-build', '/compare/?scenario=small-results']) {
    await page.goto(path);
    if (path.startsWith('/session')) await expectStop(page, 'answered');
    await expect(button(page, 'Replay')).toBeVisible();
    // With the clock stopped, only the second press can end the replay.
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000);
    await doubleSpace(button(page, 'Replay'), () => button(page, 'Pause').waitFor());
    await expect(button(page, 'Replay')).toBeVisible();
    await page.clock.resume();
  }
});
