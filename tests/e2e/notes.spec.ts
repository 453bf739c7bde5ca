import { appendFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { LOOP, loopingRun } from '../support/looping-run';
import { expectAccessible } from './axe';
import { exportAs, exportItem } from './exports';
import { run, test } from './live-support';
import {
  button,
  clickMark,
  download,
  expect,
  expectStep,
  inspector,
  marks,
  openTranscript,
  playhead,
  region,
} from './support';
import { claudeSession } from './transcript-files';

const NOTE = 'The file says MAX_RETRIES, so <b>this</b> can never match.';
const pumps = claudeSession('Check the pumps', ['one', 'two', 'three', 'four']);

const highlights = (page) => page.getByRole('group', { name: 'Highlights' });
const selected = (page) => region(page, 'Transcript').locator('[aria-current=true]');
const editor = (scope) => scope.getByRole('textbox', { name: /^Your note/ });
const notes = (page) => inspector(page).getByRole('note', { name: /^Note on/ });

async function save(scope, text: string) {
  await editor(scope).fill(text);
  await button(scope, 'Save note').click();
  await expect(editor(scope)).toBeHidden();
}

async function noteTheStep(page, text: string) {
  await playhead(page).press('Enter');
  await button(inspector(page), /^Add a note to step/).click();
  await save(inspector(page), text);
}

test('a newcomer finds where a loop began and leaves a note, which another browser reads', async ({
  page,
  otherPage,
  file,
}) => {
  await openTranscript(page, file('run.jsonl', loopingRun()));
  await expect(marks(page, 'flag')).toHaveCount(1);
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText('Loop');

  // The first and only click since the drop.
  await button(highlights(page), 'Loop: see where').click();
  await expectStep(page, LOOP.first);
  await expect(selected(page)).toBeInViewport();
  await expect(selected(page)).toContainText('retry.ts');
  await expect(region(page, 'Transcript').getByText('I will raise the limit in retry.ts.')).toBeInViewport();
  await expect(region(page, 'Transcript').getByText(LOOP.error).first()).toBeInViewport();

  await button(selected(page), 'Add a note to this block').first().click();
  await expect(editor(page)).toBeFocused();
  await save(page, NOTE);
  await expect(marks(page, 'flag')).toHaveCount(2);
  const { name, bytes } = await exportAs(page, 'Session file');

  await openTranscript(otherPage, file(name, bytes));
  await expect(highlights(otherPage)).toContainText(NOTE);
  await button(highlights(otherPage), '1 note').click();
  await expect(notes(otherPage)).toHaveText(NOTE);
  await expectAccessible(otherPage, 'the list of notes');
  await button(inspector(otherPage), `Step ${LOOP.first}`).click();
  await expect(selected(otherPage)).toContainText(NOTE);
});

test('a loop is reached by keyboard, and a report marks it and has notes only when asked', async ({
  page,
  guard,
  file,
}) => {
  await openTranscript(page, file('run.jsonl', loopingRun()));
  await noteTheStep(page, NOTE);
  await expect(marks(page, 'flag')).toHaveCount(2);
  await button(page, /^Marks/).press('ArrowUp');
  await expect(page.getByRole('tooltip')).toContainText(new RegExp(`Loop.*${LOOP.first} to ${LOOP.last}`));
  await page.keyboard.press('Enter');
  await expectStep(page, LOOP.first);

  await (await exportItem(page, 'Report…')).click();
  expect(String((await download(button(page, 'Save report'))).bytes)).not.toContain('MAX_RETRIES');
  await (await exportItem(page, 'Report…')).click();
  await page.getByLabel('Include notes').check();
  await expect(region(page, 'Preview')).toContainText(NOTE);
  const address = pathToFileURL(
    file('report.html', (await download(button(page, 'Save report'))).bytes),
  ).href;

  guard.allowOrigin(address);
  await page.goto(address);
  await expect(region(page, 'Notes')).toContainText(NOTE);
  await clickMark(marks(page, 'flag').first());
  await expectStep(page, LOOP.first);
});

test('two tabs keep both edits of a note, and a failed save keeps the text', async ({
  page,
  context,
  file,
}) => {
  await openTranscript(page, file('pumps.jsonl', pumps));
  await noteTheStep(page, 'First thought');
  await expect(page).toHaveURL(/select=step/);
  const second = await context.newPage();
  await second.goto(page.url());
  for (const tab of [page, second]) await button(inspector(tab), 'Edit the note').click();
  await save(inspector(page), 'From one tab');
  await save(inspector(second), 'From the other');
  await expect(notes(page)).toHaveCount(2);
  await second.close();

  await notes(page).filter({ hasText: 'one tab' }).getByRole('button', { name: 'Delete' }).click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(notes(page)).toHaveText(['From the other']);
  await expect(button(inspector(page), /^Add a note/)).toBeFocused();

  // A newer release has taken over the database.
  await page.evaluate(async () => {
    const request = indexedDB.open('spillway-notes', 7);
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
  });
  await page.keyboard.press('Enter');
  await page.keyboard.type('Typed with care');
  await page.keyboard.press('Control+Enter');
  await expect(inspector(page).getByRole('alert')).toContainText(/not saved.*format version 7/);
  await page.reload();
  await expect(editor(inspector(page))).toHaveValue('Typed with care');
  await expect(highlights(page)).toContainText('Saved notes could not be read');
});

test('a note stays on its step while a file grows, and after a reload', async ({ page, file, serve }) => {
  const lines = pumps.split(/(?<=\n)/);
  const path = file('pumps.jsonl', lines.slice(0, 5).join(''));
  await page.goto((await serve('open', path, '--watch')).url);
  await expectStep(page, 2);
  await playhead(page).press('Enter');
  await button(inspector(page), 'Add a note to step 2').click();
  appendFileSync(path, lines.slice(5).join(''));
  await expect(playhead(page)).toHaveAttribute('aria-valuemax', '5');
  await save(inspector(page), 'Watch this one');
  await page.reload();
  await button(highlights(page), '1 note').click();
  await expect(inspector(page).getByRole('article', { name: 'Notes at step 2' })).toContainText(
    'Watch this one',
  );
});

test('opening a file again keeps what was written since', async ({ page, file, serve }) => {
  await openTranscript(page, file('pumps.jsonl', pumps));
  await noteTheStep(page, 'In the file');
  const { name, bytes } = await exportAs(page, 'Session file');
  const { url } = await serve('open', file(name, bytes));
  await page.goto(url);
  await button(highlights(page), '1 note').click();
  await button(inspector(page), 'Edit the note').click();
  await save(inspector(page), 'Reworded');
  await noteTheStep(page, 'Added here');
  await page.goto(url);
  await button(highlights(page), '2 notes').click();
  await expect(notes(page)).toHaveText(['Reworded', 'Added here']);
});

test('a running agent’s session takes a note, which its model never sees', async ({ page, live }) => {
  const { origin } = await live.wrap();
  await page.goto(origin);
  live.reply(run('make'));
  await page.getByRole('link', { name: 'Why does the build fail?' }).click();
  await expectStep(page, 1);
  await noteTheStep(page, 'Not for the model');
  live.reply(run('df'), run('du'));
  await expect(playhead(page)).toHaveAttribute('aria-valuemax', '3');
  await page.reload();
  await expect(highlights(page)).toContainText('Not for the model');
  const sent = JSON.stringify(live.provider.requests);
  expect(sent).toContain('Why does the build fail?');
  expect(sent).not.toContain('Not for the model');
});
