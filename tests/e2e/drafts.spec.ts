import type { Locator, Page } from '@playwright/test';
import { field, goTo, openSettings, picker } from './models-support';
import {
  button,
  choosePolicy,
  drop,
  expect,
  expectStop,
  inspector,
  openFromMenu,
  openStart,
  region,
  rowInTranscript,
  tab,
  test,
} from './support';

const dialog = (page: Page) => page.getByRole('dialog');
const editorText = (scope: Locator) => scope.locator('.view-lines');

async function typeFirst(scope: Locator, text: string) {
  await editorText(scope).click();
  await scope.page().keyboard.press('Control+Home');
  await scope.page().keyboard.insertText(text);
}

test('a follow-up outlasts a search, a phone’s tabs, a dropped file and a reload, until it is sent', async ({
  page,
  file,
}) => {
  await page.goto('/session/?scenario=failing-build');
  await expectStop(page, 'answered');
  const followUp = field(page, 'Follow-up');
  await followUp.fill('And then?');
  await page.getByRole('searchbox').fill('FAIL');
  await expect(page.getByRole('region', { name: 'Search results' })).toBeVisible();
  await page.getByRole('searchbox').fill('');
  await expect(followUp).toHaveValue('And then?');

  await drop(page, file('more.log', 'ERROR disk full\n'));
  const attached = page.getByRole('list', { name: 'Attached files' });
  await expect(attached).toContainText('more.log');
  await page.setViewportSize({ width: 390, height: 800 });
  for (const name of ['Transcript', 'Window', 'Transcript']) await tab(page, name).click();
  await expect(followUp).toHaveValue('And then?');
  await expect(attached).toContainText('more.log');

  await page.reload();
  await tab(page, 'Transcript').click();
  await expect(followUp).toHaveValue('And then?');
  await followUp.press('Enter');
  await tab(page, 'Transcript').click();
  await expect(followUp).toHaveValue('');
});

test('an edited window and an edited message wait while something else is inspected', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build&policy=clm&step=2&select=step');
  await expectStop(page, 'answered');
  await button(inspector(page), 'Edit the window of step 2').click();
  await typeFirst(dialog(page), 'MINE');
  await button(dialog(page), 'Close').click();

  const editMessage = async () => {
    await (await rowInTranscript(page, /^User: .*fail/i)).click();
    await button(page, 'Edit this message and fork').click();
  };
  await editMessage();
  await dialog(page).getByRole('textbox').fill('Another question.');
  await page.keyboard.press('Escape');
  await editMessage();
  await expect(dialog(page).getByRole('textbox')).toHaveValue('Another question.');

  await page.goto(page.url().replace(/&.*/, '&step=2&select=step'));
  await button(inspector(page), 'Edit the window of step 2').click();
  await expect(editorText(dialog(page))).toContainText('MINE');
  await button(page, 'Discard changes').click();
  await expect(editorText(dialog(page))).toHaveText(/^@@/);
});

test('the game keeps an answer and a call’s arguments when the tab or the tool changes', async ({ page }) => {
  await page.goto('/play/?scenario=failing-build');
  await button(page, 'Start').click();
  await picker(page, 'Tool').selectOption('grep_handle');
  await field(page, 'pattern').fill('FAIL');
  await picker(page, 'Tool').selectOption('run_tests');
  await picker(page, 'Tool').selectOption('grep_handle');
  await tab(page, 'Answer').click();
  await page.getByLabel('Your answer').fill('So far, two.');
  await tab(page, 'Call a tool').click();
  await expect(field(page, 'pattern')).toHaveValue('FAIL');
  await tab(page, 'Answer').click();
  await expect(page.getByLabel('Your answer')).toHaveValue('So far, two.');
});

test('policy JSON with an error is kept, and nothing is saved in its place', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build&whatif=truncate');
  const pane = region(page, 'Policy');
  await tab(page, 'JSON').click();
  await typeFirst(pane, 'SLIP');
  await tab(page, 'Share').click();
  await field(page, 'Name').fill('Tight');
  await field(page, 'Name').press('Enter');
  await expect(pane.getByRole('alert')).toContainText('cannot be saved');
  for (const name of ['Save', 'Export JSON', 'Copy a link']) await expect(button(pane, name)).toBeDisabled();
  expect(await page.evaluate(() => localStorage.getItem('spillway.policies'))).toBeNull();

  await tab(page, 'JSON').click();
  await expect(editorText(pane)).toContainText('SLIP');
  await button(pane, 'discard your edits').click();
  await expect(editorText(pane)).toHaveText(/^\{/);
  await tab(page, 'Share').click();
  await expect(field(page, 'Name')).toHaveValue('Tight');
  await expect(button(pane, 'Save')).toBeEnabled();
});

test('saving over another policy asks first, and saving an edit of one does not', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build&whatif=truncate');
  const pane = region(page, 'Policy');
  const saved = picker(pane, 'Policy').locator('[label=Yours] option');
  async function saveAs(name: string) {
    await tab(page, 'Share').click();
    await field(page, 'Name').fill(name);
    await button(pane, 'Save').click();
  }
  await saveAs('Tight');
  await tab(page, 'Controls').click();
  await pane.getByRole('slider', { name: 'Threshold' }).press('Home');
  await saveAs('Tight');
  await expect(pane).toContainText('Saved in this browser');

  await saveAs('tight');
  await expect(dialog(page)).toContainText('Replace the policy “Tight”?');
  await button(page, 'Choose another name').click();
  await tab(page, 'Controls').click();
  await expect(saved).toHaveText(['Tight']);
  await choosePolicy(pane, 'none');
  await saveAs('Tight');
  await button(page, 'Replace').click();
  await expect(region(page, 'Outcome')).toContainText('under Tight');
});

test('a question, a query, a price table and a new document outlast their page', async ({ page, file }) => {
  const log = file('pump.log', 'ERROR valve stuck\n');
  await openStart(page);
  await drop(page, log);
  await field(page, 'Question').fill('Which valve?');
  await openStart(page);
  await drop(page, log);
  await expect(field(page, 'Question')).toHaveValue('Which valve?');

  const openLab = () => openFromMenu(page, 'Digest lab');
  await openLab();
  await field(page, 'Text to digest').fill('one two');
  await button(page, 'Digest').click();
  const retrieval = region(page, 'Try a retrieval');
  await retrieval.getByRole('textbox').first().fill('tw.');
  await goTo(page, 'Settings');
  await openLab();
  await expect(field(page, 'Text to digest')).toHaveValue('one two');
  await expect(retrieval.getByRole('textbox').first()).toHaveValue('tw.');

  await goTo(page, 'Settings');
  await button(page, 'Edit your own prices').click();
  await typeFirst(region(page, 'Prices'), 'SLIP');
  await button(page, 'New document').click();
  await typeFirst(dialog(page), 'Unsaved');
  await openSettings(page);
  await expect(editorText(region(page, 'Prices'))).toContainText('SLIP');
  await button(page, 'New document').click();
  await expect(editorText(dialog(page))).toHaveText('Unsaved');
});
