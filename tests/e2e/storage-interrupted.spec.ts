import { workLock } from '../../lib/storage/browser/locks';
import { boilerLog } from './logs';
import {
  alert,
  countOf,
  deleteSession,
  expectPayload,
  note,
  savedRows,
  stallInOffload,
  strayChunks,
} from './storage-support';
import {
  ask,
  button,
  download,
  drop,
  expect,
  expectStop,
  lastStep,
  openStart,
  playhead,
  runStatus,
  test,
} from './support';

test('a tab closes in an offload: a second takes over, and a third follows that one live', async ({
  page,
  context,
}) => {
  await openStart(page);
  await stallInOffload(page);

  const second = await context.newPage();
  await openStart(second);
  await deleteSession(second, '(?!for good)');
  await expect(alert(second)).toContainText('Another tab is running this session, so it was not deleted');
  await savedRows(second).getByRole('link').click();
  await expect(runStatus(second)).toHaveText('running in another tab…');
  await expect(button(second, 'Resume')).toBeHidden();
  expect(await strayChunks(second), 'A live write is spared').toHaveLength(3);
  const steps = await lastStep(page);

  await page.close();
  await expect(runStatus(second)).toHaveText('interrupted');
  expect(await strayChunks(second)).toEqual([]);

  const third = await context.newPage();
  await third.goto(second.url());
  await expect(playhead(third)).toHaveAttribute('aria-valuemax', String(steps));
  // Pressed in the third as soon as the second has the session, which is before the third has seen that.
  const resume = await button(third, 'Resume').elementHandle();
  await resume.evaluate(
    (late: HTMLElement, lock) => {
      const timer = setInterval(async () => {
        const { held } = await navigator.locks.query();
        if (!held.some(({ name }) => name === lock)) return;
        clearInterval(timer);
        late.click();
      }, 20);
    },
    workLock(new URL(second.url()).searchParams.get('id')),
  );
  await button(second, 'Resume').click();
  await expect(runStatus(third)).toHaveText('running in another tab…');
  for (const each of [second, third]) {
    await expectStop(each, 'answered');
    await expect(runStatus(each)).toContainText('answer correct');
  }
  expect(await lastStep(third)).toBe(await lastStep(second));
  await expect(alert(third)).toBeHidden();
});

test('the worker dies in an offload: the page says so, and the run goes on', async ({ page }) => {
  await openStart(page);
  const worker = await stallInOffload(page);
  await worker.evaluate(() => void setTimeout(() => self.close()));
  await expect(alert(page)).toContainText('The engine stopped without warning');
  await expect.poll(() => strayChunks(page)).toEqual([]);
  await button(page, 'Resume').click();
  await expectStop(page, 'answered');
  await expect(runStatus(page)).toContainText('answer correct');
});

test('a follow-up and a deletion in another tab are noticed, and a fork keeps its payloads', async ({
  page,
  context,
  file,
  otherPage,
}) => {
  await ask(page, file('boiler.log', boilerLog), 'What went wrong?');
  await expectStop(page, 'answered');
  const second = await context.newPage();
  await second.goto(page.url());
  await second.getByRole('textbox', { name: 'Follow-up' }).fill('Show me line 12');
  await button(second, 'Send').click();
  await expect(page.getByText('Show me line 12').first()).toBeVisible();
  await expectStop(second, 'answered');

  await button(second, /^Fork/).click();
  await button(second.getByRole('dialog'), /^Fork/).click();
  await expect(second).not.toHaveURL(new RegExp(new URL(page.url()).searchParams.get('id')));
  await expectStop(second, 'answered');
  await openStart(second);
  await savedRows(second).last().getByRole('button').click();
  await button(second, 'Delete for good').click();
  await expect(savedRows(second)).toHaveText([/fork from step/]);
  await expect(note(page, 'deleted in another tab')).toBeVisible();
  await savedRows(second).getByRole('link').click();
  await expectPayload(second, boilerLog);

  await openStart(second);
  await deleteSession(second, 'What went wrong');
  await expect.poll(() => countOf(second, 'chunks')).toBe(0);
  const { name, bytes } = await download(button(page, 'Export what is left'));
  await openStart(otherPage);
  await drop(otherPage, file(name, bytes));
  await expect(playhead(otherPage)).toHaveAttribute('aria-valuemax', String(await lastStep(page)));
});
