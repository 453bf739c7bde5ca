import { scenarioById } from '../../lib/demo/scenarios/scenarios';
import { button, expect, expectStop, openFromMenu, openStart, region, tab, test } from './support';

const { checks } = scenarioById('failing-build').createTask(1).grade([]);
const yourWindow = (page) => region(page, 'Your window');

async function call(page, tool, fields = {}) {
  const move = region(page, 'Your move');
  await expect(move.getByRole('status')).toHaveText('Your turn.');
  await move.getByRole('combobox', { name: 'Tool', exact: true }).selectOption(tool);
  for (const [name, value] of Object.entries(fields)) await move.getByLabel(name).fill(value);
  await button(move, `Call ${tool}`).press('Enter');
  await expect(yourWindow(page).getByRole('heading', { name: `Result of ${tool}` })).toBeVisible();
}

async function answer(page, text) {
  await expect(region(page, 'Your move').getByRole('status')).toHaveText('Your turn.');
  await tab(page, 'Answer').click();
  await page.getByLabel('Your answer').fill(text);
  await button(page, 'Send the answer').click();
}

test('a learner wins from what the window shows, across a reload, and the run is an ordinary session', async ({
  page,
}) => {
  await openStart(page);
  await openFromMenu(page, 'Be the model');
  await button(page, 'Start').click();
  await call(page, 'run_tests');
  await expect(yourWindow(page)).toContainText('This is not the content.');
  await expect(yourWindow(page)).not.toContainText('--- PASS');

  await page.reload();
  await call(page, 'grep_handle', { pattern: '--- FAIL', context: '3' });
  const seen = await yourWindow(page).locator('pre').last().innerText();
  const names = [...seen.matchAll(/--- FAIL: (\w+)/g)].map(([, name]) => name);
  const values = [...seen.matchAll(/= (\d+), want/g)].map(([, value]) => value);
  await answer(page, `${names.join(' and ')} got ${values.join(' and ')}`);

  await expect(page.getByRole('heading', { name: 'You passed' })).toBeFocused();
  await expect(region(page, 'What was hidden')).toContainText(/test output.*You read [\d.]+% of it/);
  await page.getByRole('link', { name: 'Open your run in the workbench' }).click();
  await expectStop(page, 'answered');
  await expect(region(page, 'Figures')).toContainText('A learner as the model');
});

test('a learner loses when the middle is cut, and is shown where the answer was', async ({ page }) => {
  const [failing] = checks[0].expected.split(', ');
  await page.goto('/play/?scenario=failing-build&policy=truncate');
  await button(page, 'Start').click();
  await call(page, 'run_tests');
  await expect(yourWindow(page)).not.toContainText(`FAIL: ${failing}`);
  await answer(page, 'All of them pass.');

  await expect(page.getByRole('heading', { name: 'You did not pass' })).toBeVisible();
  await expect(region(page, 'What the grader expected')).toContainText(failing);
  await expect(region(page, 'What the grader expected')).toContainText('which your window never held whole');
  await expect(region(page, 'What was hidden')).toContainText('Truncated run_tests');
});

test('a game goes on here once the tab that had it closes, and after its worker dies', async ({
  page,
  context,
}) => {
  const first = await context.newPage();
  await first.goto('/play/?scenario=failing-build');
  await button(first, 'Start').click();
  await expect(region(first, 'Your move').getByRole('status')).toHaveText('Your turn.');
  await page.goto(first.url());
  await expect(page.getByRole('note')).toContainText('Another tab has this game open');

  await call(first, 'run_tests');
  await first.close();
  await expect(yourWindow(page)).toContainText('This is not the content.');

  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await button(page, 'Resume').click();
  await answer(page, 'No idea.');
  await expect(page.getByRole('heading', { name: 'You did not pass' })).toBeVisible();
});

test('a learner delegates by form, plays each sub-agent, comes back to the game and gives up', async ({
  page,
}) => {
  await page.goto('/play/?scenario=shared-workspace&policy=sub-agents');
  await button(page, 'Start').click();
  await page.getByRole('combobox', { name: 'Tool', exact: true }).selectOption('delegate');
  await button(page, 'Add to tasks').click();
  for (const [index, service] of ['billing', 'stock'].entries()) {
    const row = page.getByRole('group', { name: `tasks ${index + 1}` });
    await row.getByLabel('title').fill(service);
    await row.getByLabel('brief').fill(`Look at ${service} alone.`);
  }
  await button(page, 'Call delegate').click();
  const heading = page.getByRole('heading', { level: 1 });
  await expect(heading).toHaveText('Sub-agent: billing');
  await expect(yourWindow(page)).not.toContainText('stock');
  await answer(page, 'Fine.');
  await expect(heading).toHaveText('Sub-agent: stock');

  await page.goto(page.url().replace('/play/', '/session/'));
  await expect(heading).toHaveText('This game is not finished');
  await button(page, 'Show it anyway').click();
  await expect(region(page, 'Timeline')).toBeVisible();

  await openStart(page);
  await region(page, 'Saved sessions').getByRole('link', { name: 'your turn' }).click();
  await expect(heading).toHaveText('Sub-agent: stock');
  await button(page, 'Give up').click();
  await button(page, 'Give up and see the answers').click();
  await expect(region(page, 'Result')).toContainText('You gave up.');
  await page.reload();
  await expect(page.getByRole('link', { name: 'Play again' })).toHaveAttribute('href', /policy=sub-agents/);
});

test('one click replies to every part of a dialogue, and stops at its question', async ({ page }) => {
  await page.goto('/play/?scenario=kv-store&policy=spillway');
  await button(page, 'Start').click();
  await answer(page, 'Ready.');
  await button(page, /up to the next question/).click();
  await expect(yourWindow(page).getByRole('listitem').last()).toContainText('GET ', { timeout: 60_000 });
  await expect(region(page, 'Your move').locator('footer')).toHaveText('Your turn.');
  await expect(page.getByRole('main')).toContainText('step 22');
});
