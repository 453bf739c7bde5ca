import type { Page } from '@playwright/test';
import {
  button,
  choosePolicy,
  expect,
  expectStep,
  lastStep,
  openStart,
  openTranscript,
  playhead,
  region,
  test,
} from './support';
import { claudeSession } from './transcript-files';

const MARKUP = '<img src=x onerror=alert(1)>';
const LINES = Array.from({ length: 3000 }, (_, index) => `job ${index + 1} finished ${MARKUP}`);
/** A run may take longer on a busy machine than one action does. */
const RUN = { timeout: 120_000 };

const figures = (page: Page) => page.getByRole('table', { name: 'Figures' }).locator('tbody tr');

test('a scenario link gives the same figures in a fresh profile, and saves each run once', async ({
  page,
  otherPage,
}) => {
  await page.goto('/compare/?scenario=small-results&policy=none&policy=spillway&seed=2');
  await expect(figures(page)).toHaveCount(2, RUN);
  await choosePolicy(page.getByRole('group', { name: 'Lane 1' }), 'masking');
  await expect(figures(page).first()).toContainText('Hide old results', RUN);
  await playhead(page).fill('2');
  await expect(page).toHaveURL(/policy=masking&policy=spillway&seed=2&step=2$/);
  const shown = await region(page, 'Result').textContent();
  expect(shown).toContain('rules, not a language model');

  await otherPage.goto(page.url());
  await expect(region(otherPage, 'Result')).toHaveText(shown, RUN);
  await expect(playhead(otherPage)).toHaveValue('2');

  await region(page, 'Hide old results')
    .getByRole('img')
    .hover({ position: { x: 300, y: 60 } });
  await expect(page.getByRole('tooltip')).toContainText(/^Step \d+: [\d,]+ tokens, counted/);

  await page.reload();
  await expect(region(page, 'Result')).toHaveText(shown);
  await region(page, 'Spillway').getByRole('link', { name: 'Open at step 2' }).click();
  await expect(region(page, 'Timeline')).toBeVisible();
  await expectStep(page, 2);
  const steps = await lastStep(page);

  // A run that the user goes on with becomes theirs, and the link gets another.
  const own = new URL(page.url()).searchParams.get('id');
  await page.getByRole('textbox', { name: 'Follow-up' }).fill('Anything else?');
  await page.keyboard.press('Enter');
  await expect(playhead(page)).toHaveAttribute('aria-valuemax', String(steps + 1));
  await page.goto(otherPage.url());
  await expect(region(page, 'Result')).toHaveText(shown, RUN);
  await expect(region(page, 'Spillway').getByRole('link')).toHaveAttribute('href', new RegExp(`id=${own}-2`));
  await openStart(page);
  await expect(region(page, 'Saved sessions').getByRole('listitem')).toHaveCount(4);
});

test('a transcript is compared with its what-ifs, and presented by keys', async ({
  page,
  otherPage,
  file,
}) => {
  await page.emulateMedia({ colorScheme: 'dark', reducedMotion: 'reduce' });
  await openTranscript(
    page,
    file('jobs.jsonl', claudeSession(`Check ${MARKUP}`, [LINES.join('\n'), 'Fine.'])),
  );
  await page.getByRole('link', { name: 'Compare…' }).click();
  await expect(figures(page)).toHaveText([
    /^Recorded.*estimated$/,
    /Truncate.*estimated$/,
    /Spillway.*estimated$/,
  ]);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`Check ${MARKUP}`);

  await otherPage.goto(page.url());
  await expect(otherPage.getByRole('main').getByRole('alert')).toContainText('not in this browser');

  const slide = page.getByRole('main', { name: 'Presentation' });
  const heading = slide.getByRole('heading', { level: 1 });
  async function press(key: string, headline: string | RegExp) {
    await page.keyboard.press(key);
    await expect(heading).toHaveText(headline);
  }
  await button(page, 'Present').click();
  await expect(heading).toHaveText(`Check ${MARKUP}`);
  await expect(heading).toHaveCSS('color', 'rgb(23, 32, 44)');
  const [problem, pointer] = [
    /^One tool call returns \d+ kB, which fills \d+%/,
    /^The model gets these \d+ tokens/,
  ];
  await press('PageDown', problem);
  await expect(slide.locator('pre')).toContainText(LINES[0]);
  await press('ArrowRight', pointer);
  await page.goBack();
  await expect(heading).toHaveText(problem);
  await page.goForward();
  await expect(heading).toHaveText(pointer);
  await press('PageUp', problem);
  await page.keyboard.press('b');
  await expect(button(page, 'Show the slide again')).toBeVisible();
  await press('PageDown', problem);
  await expect(button(page, 'Show the slide again')).toBeHidden();
  await press('Space', pointer);

  await press('Space', 'Pick any line, from 1 to 3,000');
  await page.keyboard.type('3001\n');
  await expect(slide.getByRole('alert')).toHaveText('Choose a line from 1 to 3,000.');
  await page.keyboard.type('1729\n');
  await expect(slide.locator('pre')).toContainText(LINES[1728]);
  await expect(slide.getByRole('status')).toContainText(/\d+ tokens came back/);
  await expect(page.locator('img')).toHaveCount(0);

  await press('ArrowRight', 'The whole run, side by side');
  await press(
    'ArrowRight',
    /^Under the policy “Truncate” or “Spillway”, this session would have cost an estimated \d+%/,
  );
  await expect(slide).toContainText('In “What if Truncate”, text is cut for good.');
  const whatIf = region(page, 'What if Spillway');
  await expect(slide).not.toContainText('Each month');
  await page.keyboard.type('10,000.00\n');
  await expect(page).toHaveURL(/present=6&spend=10000$/);
  const [, percent, dollars] = /(\d+)%.*?Each month: \$([\d,]+)/.exec(await whatIf.textContent());
  expect(Math.round(Number(dollars.replace(',', '')) / 100)).toBe(Number(percent));
  await page.goBack();
  await expect(heading).toHaveText('The whole run, side by side');
  await press('End', /^Under the policy/);
  await expect(whatIf).toContainText(`$${dollars}`);

  await press('F5', `Check ${MARKUP}`);
  await page.keyboard.press('Escape');
  await expect(figures(page)).toHaveCount(3);
});

test('a link cannot start a model that is not in the browser', async ({ page }) => {
  await page.goto('/compare/?scenario=small-results&model=gpt-5');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    '“gpt-5”, which is not one that runs',
  );
  await page.getByRole('combobox', { name: 'Model' }).selectOption('built-in');
  await expect(figures(page)).toHaveCount(2, RUN);
});
