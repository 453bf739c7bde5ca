import { openInventedSession } from './invented-session';
import {
  button,
  clickMark,
  expect,
  expectStep,
  inspector,
  lastStep,
  marks,
  playhead,
  pointAt,
  region,
  showPane,
  tab,
  test,
} from './support';

test.beforeEach(async ({ page }) => {
  await openInventedSession(page);
});

test('it shows what the provider reported beyond our count', async ({ page }) => {
  await expect(region(page, 'Figures')).toContainText(/Context window at step \d+/);
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText('Not in the transcript');
});

test('a sub-agent has its own timeline, which a reload keeps', async ({ page }) => {
  const mainSteps = await lastStep(page);
  await pointAt(marks(page, 'thread').first());
  await expect(page.getByRole('tooltip')).toContainText('Sub-agent');
  const steps = Number(/(\d+) steps/.exec(await page.getByRole('tooltip').innerText())[1]);
  await clickMark(marks(page, 'thread').first());
  await expectStep(page, steps);

  await expect(page).toHaveURL(/thread=agent-1/);
  await page.reload();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Sub-agent');
  await page.getByRole('combobox', { name: 'Thread' }).selectOption('main');
  await expectStep(page, mainSteps);
});

test('search ticks its hits on the timeline, and opens them', async ({ page }) => {
  await page.getByRole('searchbox').fill('bankfeed-v3');
  const hits = region(page, 'Search results').getByRole('listitem');
  await expect(hits.first()).toContainText('BANKFEED-V3');
  await pointAt(marks(page, 'search-hit').first());
  await expect(page.getByRole('tooltip')).toContainText('docs/bank-feed.md');
  await clickMark(marks(page, 'search-hit').first());
  await expect(inspector(page)).toContainText('docs/bank-feed.md');
  await hits.first().click();
  await expect(inspector(page).locator('.view-lines')).toContainText('BANKFEED-V3');

  await page.getByRole('searchbox').fill('no such words');
  await expect(region(page, 'Search results')).toContainText('No message or stored result contains');
  await expect(marks(page, 'search-hit')).toHaveCount(0);
});

test('the heaviest block and the totals by tool lead to the same oversized result', async ({ page }) => {
  const pane = region(page, 'Window');
  const heading = inspector(page).getByRole('heading', { level: 2 });
  await showPane(page, 'Window');
  await tab(pane, 'Heaviest').click();
  const heaviest = pane.getByRole('list', { name: 'Heaviest blocks' }).getByRole('button').first();
  await expect(heaviest).toContainText(/[\d.]+[kM] tokens$/);
  const label = await heaviest.locator('code').textContent();
  await heaviest.click();
  await expect(heading).toHaveText(label);

  await page.keyboard.press('Escape');
  await expect(heading).toContainText('Overview');
  await tab(pane, 'By tool').click();
  await button(pane, new RegExp(`^${label.split(' ')[0]} .+ tokens from \\d+ calls`)).click();
  await expect(heading).toHaveText(label);
});

test('Space plays and pauses, even after a click on another button', async ({ page }) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await button(page, 'To the start').click();
  await page.keyboard.press('Space');
  await expect(button(page, 'Pause')).toBeVisible();
  await page.clock.runFor(1000);
  await expect(playhead(page)).not.toHaveAttribute('aria-valuenow', '1');

  await page.keyboard.press('Space');
  await expect(button(page, 'Replay')).toBeVisible();
  const paused = Number(await playhead(page).getAttribute('aria-valuenow'));
  await page.clock.runFor(2000);
  await page.keyboard.press('ArrowLeft');
  await expectStep(page, paused - 1);
});
