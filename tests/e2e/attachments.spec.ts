import { readFileSync, rmSync } from 'node:fs';
import { zipSync } from 'fflate';
import { BUILT_IN } from '@/lib/core/session/model-names';
import { hasSharedData, sharedData } from '../support/shared-data';
import { exportAs } from './exports';
import { boilerLog, FAULT, FAULT_LINE } from './logs';
import { expectAnswer, field, followUp, goTo } from './models-support';
import {
  ask,
  button,
  clickMark,
  download,
  drop,
  editorLine,
  expect,
  expectStop,
  inspector,
  marks,
  openStart,
  region,
  tab,
  test,
} from './support';

async function downloadPayload(page) {
  await clickMark(marks(page, 'handle').first());
  await tab(inspector(page), 'Payload').click();
  return download(button(page, 'Download the payload'));
}

test('the answer quotes the line, and links to it', async ({ page, file }) => {
  await ask(page, file('boiler.log', boilerLog), 'What was the last error?');
  await expectStop(page, 'answered');
  await expect(inspector(page)).toContainText(FAULT);
  await button(inspector(page), `L${FAULT_LINE}`).first().click();
  await expect.poll(() => editorLine(inspector(page), FAULT_LINE)).toContain(FAULT);
});

test('a zip of logs gets suggestions, and a question beyond the rules is offered to a model', async ({
  page,
  file,
}) => {
  const log = Buffer.from(boilerLog);
  await openStart(page);
  await drop(page, file('logs.zip', Buffer.from(zipSync({ 'boiler.log': log, 'pump.log': log }))));
  await button(page, 'In boiler.log: How many errors are there?').click();
  await button(page, 'Ask').click();
  await expectAnswer(page, 'boiler.log has 1 line labelled error');

  await followUp(page, 'Should we replace the valve?');
  await expectStop(page, 'unanswered');
  await button(page, 'Ask a language model').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByLabel('Message')).toHaveValue('Should we replace the valve?');
  await expect(dialog.getByRole('combobox', { name: 'Model' })).not.toHaveValue(BUILT_IN);

  await openStart(page);
  await expect(region(page, 'Saved sessions')).toContainText('boiler.log and pump.log');
});

test('after a reload, it runs again without the file', async ({ page, file }) => {
  const path = file('boiler.log', boilerLog);
  await ask(page, path, 'What went wrong?');
  await expectStop(page, 'answered');
  rmSync(path);
  await page.reload();
  await page.getByRole('combobox', { name: 'Policy' }).selectOption('none');
  await button(page, 'Run again').click();
  await expectStop(page, 'overflow');
});

test('deleting a session spares a payload that another one holds', async ({ page, file }) => {
  const path = file('boiler.log', boilerLog);
  await ask(page, path, 'First question');
  await expectStop(page, 'unanswered');
  const deleted = page.url();
  await ask(page, path, 'Second question');
  await expectStop(page, 'unanswered');

  await openStart(page);
  const rows = region(page, 'Saved sessions').getByRole('listitem');
  await button(page, 'Delete Second question').click();
  await button(page, 'Keep').click();
  await button(page, 'Delete First question').click();
  await button(page, 'Delete for good').click();
  await expect(rows).toHaveText([/Second question/]);

  await rows.getByRole('link').click();
  expect((await downloadPayload(page)).bytes.toString()).toBe(boilerLog);
  await page.goto(deleted);
  await expect(page.getByRole('main').getByRole('alert')).toContainText('not in this browser');
});

test('an empty file is said to be empty', async ({ page, file }) => {
  await ask(page, file('nothing.log', ''), 'What went wrong?');
  await expectStop(page, 'unanswered');
  await expect(inspector(page).getByRole('tabpanel')).toContainText(/empty/i);
});

test('a binary file gets a pointer that says so, and keeps its bytes', async ({ page, file }) => {
  const bytes = Buffer.from(
    Array.from({ length: 70_000 }, (_, index) => (index * index + (index >> 3)) % 256),
  );
  await ask(page, file('core.bin', bytes), 'What went wrong?');
  await expectStop(page, 'unanswered');
  await clickMark(marks(page, 'handle').first());
  await expect(inspector(page).getByRole('tabpanel', { name: 'Pointer' })).toContainText('binary');
  expect((await downloadPayload(page)).bytes.equals(bytes)).toBe(true);
});

test('a file that has gone since it was dropped is named, and the question is kept', async ({
  page,
  file,
}) => {
  const path = file('fleeting.log', boilerLog);
  await openStart(page);
  await drop(page, path);
  await page.getByRole('textbox', { name: 'Question' }).fill('Where did it go?');
  rmSync(path);
  await button(page, 'Ask').click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('fleeting.log');
  await page.getByRole('link', { name: 'Back to the start' }).click();
  await expect(page.getByRole('textbox', { name: 'Question' })).toHaveValue('Where did it go?');
});

test('a session file that is cut short is refused, and nothing is saved', async ({
  page,
  otherPage,
  file,
}) => {
  await ask(page, file('boiler.log', boilerLog), 'What went wrong?');
  await expectStop(page, 'answered');
  const { bytes } = await exportAs(page, 'Session file');
  await openStart(otherPage);
  await drop(otherPage, file('half.spillway', bytes.subarray(0, bytes.length >> 1)));
  await expect(otherPage.getByRole('main').getByRole('alert')).toContainText('cut short');
  await otherPage.getByRole('link', { name: 'Back to the start' }).click();
  await expect(region(otherPage, 'Saved sessions')).toContainText('None yet');
});

test('real logs get a pointer, and read back byte for byte after a reload', async ({ page }) => {
  test.skip(!hasSharedData, 'The sample data is absent.');
  // The largest, which has colour codes, and one from Windows. The unit tests digest every sample.
  const names = ['gha-tsc-airflow.log', 'msbuild-failed.txt'];
  // By the app's own links, so that it loads twice in all, and not twice for each log.
  await openStart(page);
  for (const name of names) {
    await drop(page, sharedData('payloads', 'log', name));
    await field(page, 'Question').fill(`${name}: what went wrong?`);
    await button(page, 'Ask').click();
    await expectStop(page, 'answered');
    await goTo(page, 'Sessions');
  }
  await page.reload();
  for (const name of names) {
    await test.step(name, async () => {
      await region(page, 'Saved sessions').getByRole('link', { name }).click();
      await expect(page.getByRole('heading', { level: 1 })).toContainText(name);
      await clickMark(marks(page, 'handle').first());
      await expect(inspector(page).getByRole('tabpanel', { name: 'Pointer' })).toContainText(
        'This is not the content',
      );
      const saved = await downloadPayload(page);
      const bytes = readFileSync(sharedData('payloads', 'log', name));
      expect([saved.name, saved.bytes.equals(bytes)]).toEqual([name, true]);
      await goTo(page, 'Sessions');
    });
  }
});
