import { exportAs } from './exports';
import { calls, field, goTo, held, says, test } from './models-support';
import { button, choosePolicy, expect, expectStop, openTranscript } from './support';

test('a lost update can be followed from the main timeline into the sub-agent that caused it, and saved', async ({
  page,
  otherPage,
  file,
}) => {
  await page.goto('/session/?scenario=shared-workspace&policy=last-writer-wins&seed=1');
  await expect(page.locator('[data-stop]')).toHaveAttribute('data-stop', 'answered');
  const timeline = page.getByRole('region', { name: 'Timeline' });
  await expect(timeline.locator('[data-kind=thread]')).toHaveCount(3);

  await timeline
    .getByText(/overwrote a note/)
    .first()
    .click();
  await expect(timeline.getByLabel('Thread')).toHaveValue('sub-2');
  await expect(timeline.getByText('Read version 1')).toBeVisible();
  await expect(timeline.getByText('Overwrote version 2 unseen')).toBeVisible();

  const { name, bytes } = await exportAs(page, 'Session file');
  await openTranscript(otherPage, file(name, bytes));
  await expect(otherPage.locator('[data-kind=thread]')).toHaveCount(3);
});

test("a sub-agent's text is labelled as it arrives, and the run can be stopped from its thread", async ({
  page,
  server,
}) => {
  const tasks = [{ title: 'Count the boats', brief: 'Count them.' }];
  server.script = [calls('delegate', { tasks }), held(says('One boat, and another. '.repeat(9))).turn];
  await goTo(page, 'Sessions');
  await button(page, 'Start a chat').click();
  await choosePolicy(page, 'sub-agents');
  await field(page, 'Question').fill('How many boats?');
  await button(page, 'Ask').click();
  const label = page.getByText('The sub-agent “Count the boats” is writing');
  await expect(label).toBeVisible();

  await page.getByRole('region', { name: 'Timeline' }).getByLabel('Thread').selectOption('sub-1');
  await expect(page.getByRole('log', { name: 'The model is writing' })).toHaveText(/^One boat/);
  await expect(label).toBeHidden();
  await button(page, 'Stop').click();
  await expectStop(page, 'cancelled');
});
