import { readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import type { Lesson, Part } from '@/lib/demo/lessons/format';
import { RECORDINGS } from '@/lib/demo/recordings';
import { changesOnOffer } from '../support/lessons';
import { button, download, drop, expect, expectStep, expectStop, inspector, region, test } from './support';

const FOLDER = 'lib/demo/lessons/built-in';
const lessonOf = (key: string): Lesson => JSON.parse(readFileSync(`${FOLDER}/${key}.json`, 'utf8'));

const panelOf = (page: Page) => region(page, 'Lesson');
const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name });
const GO_ON = /^(Next|Next part|Finish)$/;

/** Moves the mouse away afterwards, or the next click would have to wait until it is no double click. */
async function goOn(panel: Locator) {
  await button(panel, GO_ON).click();
  await panel.page().mouse.move(0, 0);
}

async function guess(panel: Locator, option: number): Promise<boolean> {
  await panel.getByRole('radio').nth(option).check();
  await button(panel, /Answer, and see the run|Answer again/).click();
  const mark = panel
    .locator('label')
    .nth(option)
    .getByText(/✓ yes|✕ no/);
  return (await mark.textContent()).includes('yes');
}

async function tryChange(panel: Locator, { change }: Part, tried: number): Promise<boolean> {
  if (change.number) await panel.getByRole('spinbutton').fill(String(tried));
  else await panel.getByRole('radio').nth(tried).check();
  await button(panel, 'Run and check').click();
  return (await panel.getByText(/^(Passed|Not yet)$/).textContent()) === 'Passed';
}

/** The unit tests try every change. Here, choices that come with no hint of their own go first. */
async function completePart(page: Page, part: Part) {
  const panel = panelOf(page);
  await expect(panel.getByRole('heading', { name: part.title, exact: true })).toBeVisible();
  for (let option = part.predict.options.length - 1; !(await guess(panel, option)); option--) {
    await expect(button(panel, 'Next')).toBeDisabled();
  }
  for (const { pane } of part.look) {
    await goOn(panel);
    await expect(region(page, pane)).toHaveCSS('border-top-width', '3px');
  }
  await goOn(panel);
  for (const tried of changesOnOffer(part).filter((each) => !part.change.choices?.[each].hint)) {
    await expect(button(panel, GO_ON)).toBeDisabled();
    if (await tryChange(panel, part, tried)) break;
  }
  await expect(panel).not.toContainText('{');
  await goOn(panel);
}

test('starts with tokens, and shows only as much of the workbench as it has taught', async ({ page }) => {
  const panel = panelOf(page);
  await page.goto('/lessons/');
  await link(page, 'Tokens and the window').click();
  await expect(button(panel, 'Next part')).toBeDisabled();
  await page.getByLabel('Your text').fill('🦩');
  await expect(region(page, 'Tokens')).toContainText('3 tokens for 1 character');
  await goOn(panel);
  const window = region(page, 'The window');
  for (const steps of ['1 step', '2 steps', '3 steps']) {
    await button(window, 'Send your text').click();
    await expect(window.getByRole('img')).toHaveAccessibleName(new RegExp(steps));
  }
  await goOn(panel);
  for (const steps of ['4 steps', '5 steps']) {
    await button(window, 'Run the tests').click();
    await expect(window.getByRole('img')).toHaveAccessibleName(new RegExp(steps));
  }
  await expect(window).toContainText('too many to send');
  await goOn(panel);
  await link(page, 'Next lesson').click();

  await expect(region(page, 'New words')).toContainText('Block');
  await guess(panel, 2);
  const timeline = region(page, 'Timeline');
  const untaught = [region(page, 'Inspector'), timeline.getByText(/^cache miss/i), button(page, 'What if…')];
  await expect(timeline.getByRole('slider')).toBeVisible();
  for (const each of untaught) await expect(each).toBeHidden();
  await page.getByLabel('Show everything').check();
  for (const each of untaught) await expect(each).toBeVisible();

  await button(panel, 'Glossary').click();
  await page.getByRole('searchbox', { name: 'Find a word' }).fill('overflow');
  await expect(page.getByRole('dialog').getByRole('term').first()).toHaveText('Overflow');
});

test('finishes the lesson on a real model with no download, and hands in', async ({ page, file }) => {
  const panel = panelOf(page);
  await page.goto('/lessons/?lesson=real-model');
  for (const { passed, description } of RECORDINGS) {
    if (!(await guess(panel, passed ? 0 : 1))) await guess(panel, 2);
    await expect(panel).toContainText(description);
    await goOn(panel);
  }
  await expect(panel.getByLabel('Your question')).toBeVisible();
  await link(page, 'Back to the lessons').click();
  await expect(page.getByText(/^1 of \d+ done$/)).toBeVisible();

  await button(page, 'Hand in').click();
  await page.getByLabel('Your name').fill('=1+1');
  const handedIn = await download(button(page, 'Save the file'));
  await page.keyboard.press('Escape');
  await drop(page, [file('student.json', handedIn.bytes), file('essay.txt', 'My essay')]);
  await expect(page.getByRole('main').getByRole('alert')).toContainText('essay.txt: It is not JSON');
  await expect(page.getByRole('row', { name: 'A real model' })).toContainText('1 of 1');
  expect((await download(button(page, 'Download as a spreadsheet'))).bytes.toString()).toContain(`"'=1+1",`);
});

test('passes neither a wrong prediction nor a wrong change, even after a reload', async ({ page }) => {
  const [part] = lessonOf('offloading').parts;
  const panel = panelOf(page);
  await page.goto('/lessons/?lesson=offloading');
  await expect(button(panel, 'Answer, and see the run')).toBeDisabled();
  await expect(region(page, 'Timeline')).toHaveCount(0);

  expect(await guess(panel, 0)).toBe(false);
  await expect(panel).toContainText(part.predict.hint);
  await expect(inspector(page)).toContainText('I could not find a failed test');
  await expect(button(panel, 'Next')).toBeDisabled();
  expect(await guess(panel, 1)).toBe(true);

  await button(panel, 'Next').click();
  await expect(inspector(page).getByRole('heading')).toContainText('Truncated run_tests');
  await expect(inspector(page).locator('.editor.modified')).toContainText(/lines\sunchanged/);
  await expect(inspector(page).locator('.line-delete').first()).toBeVisible();
  await expectStep(page, 2);
  await button(panel, 'Next').click();
  await expect(page.getByRole('searchbox')).toHaveValue(part.trace);
  await button(panel, 'Next').click();

  expect(await tryChange(panel, part, 2)).toBe(false);
  await page.reload();
  await expect(panel).toContainText('It must be dealt with as it arrives');
  await expectStop(page, 'overflow');
  await expect(button(panel, 'Next part')).toBeDisabled();
  expect(await tryChange(panel, part, 1)).toBe(true);
  await expect(button(panel, 'Next part')).toBeEnabled();

  await link(page, 'Open this run in the full workbench').click();
  await expect(page).toHaveURL(/\/session\/\?id=lesson-/);
  await expect(button(page, 'Run again')).toBeVisible();
  await expect(region(page, 'Figures')).toContainText('answer correct');
});

test('loads a teacher’s lesson, and shares it as a link and as a file', async ({ page, otherPage, file }) => {
  await page.goto('/lessons/');
  const lesson: Lesson = JSON.parse((await download(button(page, 'Download a template'))).bytes.toString());
  lesson.parts.length = 1;
  const [part] = lesson.parts;
  part.intro = '<img src="/none.png"> The limit is {first.limit}.';
  await page.locator('input[type=file]').setInputFiles(file('mine.json', JSON.stringify(lesson)));
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    'parts.0.intro: There is no figure "limit"',
  );

  await drop(page, file('slip.json', JSON.stringify(lesson)));
  await expect(page.getByRole('dialog')).toContainText('There is no figure "limit"');
  await page.keyboard.press('Escape');

  part.intro = part.intro.replace('first.limit', 'first.budget');
  part.run.budget = 1500;
  const tooTight = structuredClone(lesson);
  tooTight.parts[0].change.number.max = 1002;
  await drop(page, file('tight.json', JSON.stringify(tooTight)));
  await expect(page.getByRole('main').getByRole('alert')).toContainText('cannot be finished');

  await drop(page, file('mended.json', Buffer.from(`\ufeff${JSON.stringify(lesson)}`, 'utf16le')));
  await expect(panelOf(page)).toContainText('<img src="/none.png"> The limit is 1,500.');
  await button(page, 'Share this lesson').click();
  const url = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  expect(JSON.parse((await download(button(page, 'Download the file'))).bytes.toString())).toMatchObject(
    lesson,
  );

  await otherPage.goto(url.slice(0, -200));
  await expect(otherPage.getByRole('main').getByRole('alert')).toContainText('cut short');
  await otherPage.goto(url);
  await expect(panelOf(otherPage)).toContainText('<img src="/none.png"> The limit is 1,500.');
  await completePart(otherPage, part);
  await link(otherPage, 'Back to the lessons').click();
  // It has the title of a built-in lesson, whose progress is untouched.
  await expect(region(otherPage, 'Your own lessons').getByRole('link', { name: lesson.title })).toContainText(
    /Version \w{6}.*Done/,
  );
  await expect(region(otherPage, 'The course').getByRole('link', { name: lesson.title })).toContainText(
    'Start',
  );
});
