import { button, clickMark, expect, expectStop, inspector, marks, pointAt, region, test } from './support';

test('a handle is expired by hand, and is still so after a reload', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build&policy=lazy-pointer');
  await expectStop(page, 'answered');
  await expect(page).toHaveURL(/id=/);
  const timeline = region(page, 'Timeline');
  await pointAt(marks(page, 'handle').first());
  await expect(page.getByRole('tooltip')).toContainText(/opened once, and [\d.]+% of it was read/);
  await expect(timeline).not.toContainText('expired');

  await clickMark(marks(page, 'handle').first());
  await button(inspector(page), 'Expire this handle').click();
  await button(page.getByRole('dialog'), 'Expire').click();
  await expect(inspector(page)).toContainText('Expired before step 4. The user withdrew it.');
  await expect(button(inspector(page), 'Expire this handle')).toBeHidden();

  await page.reload();
  await expect(timeline).toContainText('expired');
  await expectStop(page, 'answered');
});
