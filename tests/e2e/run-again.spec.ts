import { field, followUp, picker } from './models-support';
import { button, expect, expectStop, fact, region, rowInTranscript, test } from './support';

const mine = (rules: object[]) => ({ id: 'my-tight', name: 'Tight', rules });

test('Run again takes a policy as it was last saved, and offers the earlier one', async ({ page }) => {
  const saved = mine([{ type: 'offload', over: { tokens: 500 } }]);
  await page.addInitScript(
    (policy) =>
      (localStorage['spillway.policies'] = JSON.stringify({ version: 1, value: { policies: [policy] } })),
    saved,
  );
  await page.goto(`/session/?scenario=failing-build&policy=${JSON.stringify(mine([]))}`);
  await expectStop(page, 'answered');
  await expect(fact(page, 'Stored outside')).toHaveText('0 tokens');
  await expect(picker(page, 'Policy')).toContainText('Tight (not the saved version)');
  await expect(picker(page, 'Policy')).toHaveValue('my-tight');
  await button(page, 'Run again').click();
  await expect(fact(page, 'Stored outside')).toContainText('in 1 result');
});

test('a link promises to rebuild a session only until it has a follow-up', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build');
  await expectStop(page, 'answered');
  const item = page.getByRole('menuitem', { name: 'Copy link' });
  await button(page, 'More').click();
  await expect(item).toContainText('Rebuilds this session');
  await page.keyboard.press('Escape');
  await followUp(page, 'And which package?');
  await expect(await rowInTranscript(page, /^User: And which package\?/)).toBeVisible();
  await button(page, 'More').click();
  await expect(item).toContainText('without your follow-ups');
});

test('a typed comma is not dropped from a number', async ({ page }) => {
  await page.goto('/settings/');
  const caps = () => page.evaluate(() => JSON.parse(localStorage['spillway.settings']).value.caps);
  await field(page, 'Cost in dollars').pressSequentially('1,5');
  await field(page, 'Tokens, in and out').pressSequentially('50,000');
  await page.keyboard.press('ArrowUp');
  expect(await caps()).toEqual({ costUsd: 1.5, tokens: 50_001 });
  await field(page, 'Tokens, in and out').fill('1,5');
  await expect(region(page, 'Spending caps')).toContainText(
    'Type a whole number. Until then, the cap is 50,001 tokens.',
  );
});
