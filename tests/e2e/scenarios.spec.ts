import { RECORDINGS } from '@/lib/demo/recordings';
import { button, choosePolicy, expect, expectStop, openStart, region, runStatus, test } from './support';

test('a recording opens from the start page, and names its model', async ({ page }) => {
  const { title, model } = RECORDINGS.find(({ passed }) => !passed);
  await openStart(page);
  await page.getByRole('link', { name: 'See a real model’s runs' }).click();
  await button(page, `Open the recording: ${title}`).click();
  await expect(region(page, 'Figures')).toContainText(model);
  await expectStop(page, 'answered');
});

test('a scenario’s buttons do what they say, and one runs under a policy from “More”', async ({ page }) => {
  const card = page.getByRole('article', { name: 'Which tests fail?' });
  await openStart(page);
  await page.getByRole('link', { name: 'another scenario' }).click();
  await card.getByRole('link', { name: 'Watch it fail' }).click();
  await expect(runStatus(page)).toContainText('wrong');

  await page.getByRole('navigation').getByRole('link', { name: 'Scenarios' }).click();
  await button(card, /^Choose the model and policy/).click();
  await choosePolicy(card, 'lazy-pointer');
  await expect(card.getByRole('option', { selected: true, name: 'a mistake' })).toHaveCount(1);
  await button(card, 'Run').click();
  await expect(region(page, 'Figures')).toContainText('policy Lazy pointer');
});
