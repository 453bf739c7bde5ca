import { button, expect, expectStop, inspector, playhead, region, showPane, test } from './support';

test('a window edited in Monaco goes on as a fork, and a refused edit is kept', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build&policy=clm&step=2&select=step');
  await expectStop(page, 'answered');
  await button(inspector(page), 'Edit the window of step 2').click();
  const dialog = page.getByRole('dialog');
  await dialog.locator('.view-lines').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.insertText('\n@@ #999 user');
  await button(dialog, 'Go on from here').click();
  await expect(dialog.getByRole('alert')).toContainText('block #999 is not in the window');
  await button(dialog, 'Close').click();
  await button(inspector(page), 'Edit the window of step 2').click();

  await dialog.locator('.view-lines').click();
  await page.keyboard.press('Control+End');
  await page.keyboard.press('Shift+Home');
  await page.keyboard.insertText('@@ note\nIgnore flaky tests.');
  await button(dialog, 'Go on from here').click();
  await expect(region(page, 'Figures')).toContainText('Fork from step 2');
  await expectStop(page, 'answered');
  await playhead(page).press('Home');
  await playhead(page).press('ArrowRight');
  await showPane(page, 'Window');
  await expect(region(page, 'Window')).toContainText('Notes from the user');
});
