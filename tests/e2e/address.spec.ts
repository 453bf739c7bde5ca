import { expect, expectStep, expectStop, playhead, region, test } from './support';

test('a link is still followed if the address is rewritten while its page loads', async ({ page }) => {
  let letThrough;
  const isLetThrough = new Promise((resolve) => (letThrough = resolve));
  await page.route(/\/settings\//, (route) => isLetThrough.then(() => route.continue()));
  await page.goto('/session/?scenario=failing-build&policy=spillway');
  await expectStop(page, 'answered');
  await expect(page).toHaveURL(/id=/);

  await page.getByRole('banner').getByRole('link', { name: 'Settings' }).click();
  await playhead(page).press('Home');
  await expect(page).toHaveURL(/step=1\b/);
  letThrough();
  await expect(region(page, 'Storage')).toBeVisible();

  await page.goBack();
  await expectStep(page, 1);
});
