import { INCIDENT_LINK } from './finished-incident';
import {
  button,
  expect,
  expectStep,
  expectStop,
  fact,
  inspector,
  lastStep,
  marks,
  openStart,
  playhead,
  recordPlayhead,
  region,
  runStatus,
  tab,
  test,
} from './support';

const idOf = (page) => new URL(page.url()).searchParams.get('id');

test('one click runs the incident, and it can be run again under another policy', async ({ page }) => {
  test.slow();
  await openStart(page);
  const lengths = await recordPlayhead(page, 'aria-valuemax');

  await test.step('the timeline grows to a correct answer', async () => {
    await page.getByRole('link', { name: 'Run the example' }).click();
    await expectStop(page, 'answered');
    await expect(runStatus(page)).toContainText('answer correct');
    await expect(region(page, 'Figures')).toContainText('Built-in agent (rules, not a language model)');
    expect(await lastStep(page)).toBeGreaterThanOrEqual(20);
    await expectStep(page, await lastStep(page));
    expect((await lengths()).length).toBeGreaterThan(5);
    await expect(page).toHaveURL(/\/session\/\?id=\w+$/);
  });
  const first = idOf(page);

  await test.step('under no policy, it overflows', async () => {
    await page.getByRole('combobox', { name: 'Policy' }).selectOption('none');
    await button(page, 'Run again').click();
    await expectStop(page, 'overflow');
    await expect(region(page, 'Timeline')).toContainText(/Too large to send: [\d.]+M tokens/);
    await expect(marks(page, 'handle')).toHaveCount(0);
    await expect.poll(() => idOf(page)).not.toBe(first);
    await tab(inspector(page), 'Totals').click();
    await expect(fact(inspector(page), 'Context limit')).toContainText("the scenario's own");
  });

  await test.step('back and forward open each saved session, and run nothing again', async () => {
    await page.goBack();
    await expectStop(page, 'answered');
    expect(idOf(page)).toBe(first);
    await page.goForward();
    await expectStop(page, 'overflow');
    await page.goBack();
    await expectStop(page, 'answered');
    await page.goBack();
    await expect(region(page, 'Saved sessions').getByRole('listitem')).toHaveText([
      /overflowed the window/,
      /answer correct.*\d\d(\.\d)? MB/,
    ]);
  });
});

test('a scenario link keeps its step and selection, and gives way to the saved session', async ({ page }) => {
  await page.goto('/session/?scenario=failing-build&policy=truncate&seed=1&step=1&select=e1');
  await expectStop(page, 'answered');
  await expect(page).toHaveURL(/\/session\/\?id=\w+&step=1&select=e1$/);
  await expectStep(page, 1);
  await expect(runStatus(page)).toContainText('answer wrong');
  await expect(inspector(page).getByRole('heading', { level: 2 })).toContainText('Truncated run_tests');
});

test('a run can be cancelled, and what it did is kept', async ({ page }) => {
  await page.goto(INCIDENT_LINK);
  // Clicked from inside the page, at the first chance: the run does not wait for a slow test.
  await page.waitForFunction(() => {
    const cancel = [...document.querySelectorAll<HTMLElement>('[aria-label=Figures] button')].find(
      ({ textContent }) => textContent === 'Cancel',
    );
    cancel?.click();
    return !!cancel;
  });
  await expectStop(page, 'cancelled');
  await expect(page).toHaveURL(/\?id=/);
  await page.reload();
  await expectStop(page, 'cancelled');
  await expect(button(page, 'Run again')).toBeEnabled();
});

for (const [query, cause] of [
  ['id=absent', 'not in this browser'],
  ['scenario=picnic', 'picnic'],
  ['scenario=incident&policy=hoarding', 'hoarding'],
  ['scenario=incident&seed=first', 'seed is "first"'],
  ['step=3', 'names no session'],
]) {
  test(`the link ?${query} says what is wrong with it`, async ({ page }) => {
    await page.goto(`/session/?${query}`);
    await expect(page.getByRole('main').getByRole('alert')).toContainText(cause);
    await expect(page.getByRole('status')).toHaveAttribute('data-stop', 'error');
    await expect(playhead(page)).toHaveCount(0);
  });
}
