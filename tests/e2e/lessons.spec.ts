import { readdirSync, readFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import type { Lesson, Part } from '@/lib/demo/lessons/format';
import { changesOnOffer } from '../support/lessons';
import { button, download, drop, expect, expectStep, expectStop, inspector, region, test } from './support';

const FOLDER = 'lib/demo/lessons/built-in';
const LESSON_COUNT = readdirSync(FOLDER).length;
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
  await button(panel, /Commit, and see the run|Answer again/).click();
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

/** Between them, these have every kind of look and of change. The unit tests run every part of every lesson. */
test('completes lessons of each kind, and keeps few of their runs', async ({ page }) => {
  test.slow();
  async function complete(key: string, onward: string) {
    const lesson = lessonOf(key);
    await expect(panelOf(page).getByRole('heading', { level: 2 })).toHaveText(lesson.title);
    for (const part of lesson.parts) await completePart(page, part);
    await expect(panelOf(page)).toContainText(lesson.takeaway.split('\n')[0]);
    await link(page, onward).click();
  }
  await page.goto('/lessons/');
  await expect(page.getByText(`0 of ${LESSON_COUNT} done`)).toBeVisible();
  await link(page, 'The window is a budget').click();
  await complete('budget', 'Next lesson');
  await complete('offloading', 'Next lesson');
  await page.goto('/lessons/?lesson=when-not');
  await complete('when-not', 'Next lesson');
  await page.goto('/lessons/?lesson=editable-context');
  await complete('editable-context', 'Back to the lessons');
  await expect(page.getByText(`4 of ${LESSON_COUNT} done`)).toBeVisible();

  await page.goto('/');
  const saved = page.locator('a[href*="id=lesson-"]');
  await expect(saved.first()).toBeVisible();
  expect(await saved.count()).toBeLessThanOrEqual(8);
});

test('passes neither a wrong prediction nor a wrong change, even after a reload', async ({ page }) => {
  const [part] = lessonOf('offloading').parts;
  const panel = panelOf(page);
  await page.goto('/lessons/?lesson=offloading');
  await expect(button(panel, 'Commit, and see the run')).toBeDisabled();
  await expect(region(page, 'Timeline')).toHaveCount(0);

  expect(await guess(panel, 0)).toBe(false);
  await expect(panel).toContainText(part.predict.hint);
  await expect(inspector(page)).toContainText('I could not find a failed test');
  await expect(button(panel, 'Next')).toBeDisabled();
  expect(await guess(panel, 1)).toBe(true);

  await button(panel, 'Next').click();
  await expect(inspector(page).getByRole('heading')).toContainText('Truncated run_tests');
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
    'Done',
  );
  await expect(region(otherPage, 'The course').getByRole('link', { name: lesson.title })).toContainText(
    'Start',
  );
});
