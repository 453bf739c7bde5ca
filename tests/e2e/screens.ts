import type { Page } from '@playwright/test';
import { openInventedSession } from './invented-session';
import { boilerLog } from './logs';
import { NOISY_FOLDER } from './spend-files';
import {
  button,
  clickMark,
  expect,
  expectStop,
  inspector,
  marks,
  openStart,
  playhead,
  region,
  showPane,
  tab,
} from './support';

/** Called with a name whenever the page is in a state that is worth checking. */
type Look = (state: string) => Promise<void>;
type Tour = (page: Page, look: Look) => Promise<void>;

const LOG_FILE = { name: 'boiler.log', mimeType: 'text/plain', buffer: Buffer.from(boilerLog) };

const dialog = (page: Page) => page.getByRole('dialog');
const menuItem = (page: Page, name: string) => page.getByRole('menuitem', { name });
const editor = (page: Page) => page.locator('.view-line').first().waitFor();

async function lookAndClose(page: Page, look: Look, state: string) {
  await dialog(page).waitFor();
  await look(state);
  await button(dialog(page), 'Close').click();
}

const start: Tour = async (page, look) => {
  await page.goto('/session/?scenario=failing-build');
  await expectStop(page, 'answered');
  await openStart(page);
  await region(page, 'Saved sessions').getByRole('listitem').waitFor();
  await button(page, 'More pages').click();
  await look('the example, saved sessions and the menu');
  await page.keyboard.press('Escape');
  await button(page, 'Show me how').click();
  await lookAndClose(page, look, 'how to watch an agent');
  await page.locator('input[type=file]').first().setInputFiles(LOG_FILE);
  await page.getByRole('textbox', { name: 'Question' }).waitFor();
  await look('a file to ask about');
};

const scenarios: Tour = async (page, look) => {
  await openStart(page);
  await page.getByRole('link', { name: 'another scenario' }).click();
  await page.getByRole('article').first().waitFor();
  await look('cards');
  await button(page, /^Choose the model and policy/)
    .first()
    .click();
  await page.getByRole('combobox', { name: 'Policy' }).selectOption({ label: 'More policies…' });
  await look('all policies');
};

const scenario: Tour = async (page, look) => {
  await page.goto('/session/?scenario=failing-build');
  await expectStop(page, 'answered');
  await button(page, 'More').click();
  await look('outcome and a menu');
  await menuItem(page, 'Keys').click();
  await lookAndClose(page, look, 'keys');

  await clickMark(marks(page, 'handle').first());
  await page.getByRole('searchbox').fill('FAIL: Test');
  await page.getByRole('list', { name: 'Matches' }).waitFor();
  await look('search and a pointer');
  await page.getByRole('list', { name: 'Matches' }).getByRole('button').first().click();
  await editor(page);
  await look('payload');
  await page.getByRole('searchbox').fill('');

  await playhead(page).press('Enter');
  await showPane(page, 'Window');
  await tab(page, 'Heaviest').click();
  await look('step and heaviest blocks');
  await showPane(page, 'Inspector');
  await button(inspector(page), /^Fork from step/).click();
  await lookAndClose(page, look, 'fork');
};

const transcript: Tour = async (page, look) => {
  await openInventedSession(page);
  await button(page, /\d findings/).click();
  await button(page, 'Export').click();
  await look('findings and the export menu');
  await menuItem(page, 'Report…').click();
  await dialog(page).getByRole('checkbox').first().check();
  await dialog(page).getByRole('listitem').first().waitFor();
  await lookAndClose(page, look, 'report');

  await clickMark(marks(page, 'edit').last());
  await editor(page);
  await look('compaction');
  await showPane(page, 'Transcript');
  await region(page, 'Transcript')
    .getByRole('button', { name: /^Summary/ })
    .click();
  await look('block');

  await button(page, 'What if…').click();
  await marks(page, 'what-if').first().waitFor();
  await look('what-if');
};

const lab: Tour = async (page, look) => {
  await page.goto('/digest/');
  await expect(async () => {
    await page.locator('input[type=file]').setInputFiles(LOG_FILE);
    await expect(region(page, 'Previews')).toBeVisible({ timeout: 10_000 });
  }).toPass();
  await region(page, 'Pointer').waitFor();
  await editor(page);
  await look('a file');
};

const settings: Tour = async (page, look) => {
  await page.goto('/settings/');
  await page.getByRole('group', { name: 'Shared notes' }).waitFor();
  await button(page, 'Another server').click();
  await look('a model');
  await button(page, 'New shared note').click();
  await editor(page);
  await look('note editor');
};

const matrix: Tour = async (page, look) => {
  await page.goto(
    '/matrix/?scenario=stale-balance&scenario=failing-build&policy=spillway&policy=truncate&seeds=1',
  );
  await button(page, 'Run').click();
  await expect(page.getByRole('status')).toHaveText('4 of 4 runs done.');
  await region(page, 'Pass rate').getByRole('link').last().focus();
  await look('results');
};

const compare: Tour = async (page, look) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.goto('/compare/');
  await page.getByRole('heading', { level: 1 }).waitFor();
  await look('suggestions');
  await page.goto('/compare/?scenario=failing-build&policy=truncate&policy=spillway');
  await region(page, 'Result').waitFor();
  await look('results');
  await button(page, 'Present').click();
  await page.getByText(/^1 of \d+$/).waitFor();
  for (const slide of ['title', 'problem', 'pointer', 'answer', 'line', 'rivals', 'result']) {
    await look(`${slide} slide`);
    await page.keyboard.press('PageDown');
  }
  await page.goto('/compare/?scenario=stale-balance&present=2');
  await page.getByText(/^2 of \d+$/).waitFor();
  await look('moment slide');
};

const play: Tour = async (page, look) => {
  await page.goto('/play/?scenario=failing-build');
  await button(page, 'Start').waitFor();
  await look('set-up');
  await button(page, 'Start').click();
  await page.getByRole('combobox', { name: 'Tool', exact: true }).selectOption('run_tests');
  await button(page, 'Call run_tests').click();
  await page.getByRole('heading', { name: 'Result of run_tests' }).waitFor();
  await expect(region(page, 'Your move').getByRole('status')).toHaveText('Your turn.');
  await look('turn');
  await tab(page, 'Answer').click();
  await page.getByLabel('Your answer').fill('All of them pass.');
  await button(page, 'Send the answer').click();
  await region(page, 'What was hidden').waitFor();
  await look('result');
};

const lessons: Tour = async (page, look) => {
  const panel = region(page, 'Lesson');
  await page.goto('/lessons/');
  await page.getByRole('heading', { level: 1 }).waitFor();
  await look('list');
  await page.goto('/lessons/?lesson=tokens');
  await page.getByLabel('Your text').fill('🦩');
  await button(panel, 'Next part').click();
  await button(page, 'Send your text').click();
  await page.getByText('Your messages').waitFor();
  await look('primer');
  await page.goto('/lessons/?lesson=offloading');
  await panel.getByRole('radio').first().check();
  await look('prediction');
  await button(panel, 'Answer, and see the run').click();
  await panel.getByRole('radio').nth(1).check();
  await button(panel, 'Answer again').click();
  await button(panel, 'Next').click();
  await playhead(page).waitFor();
  await look('the run');
  await button(panel, 'Next').click();
  await button(panel, 'Next').click();
  await panel.getByRole('radio').nth(1).check();
  await button(panel, 'Run and check').click();
  await expect(button(panel, 'Next part')).toBeEnabled();
  await look('a check passed');
};

const spend: Tour = async (page, look) => {
  await page.goto('/spend/?from=gone');
  await page.getByText('Drop them again').waitFor();
  await look('the drop zone');
  const files = Object.entries(NOISY_FOLDER).map(([name, text]) => ({
    name,
    mimeType: 'text/plain',
    buffer: Buffer.from(text),
  }));
  await page.locator('input[type=file][multiple]').setInputFiles(files);
  await page.getByText('1 file skipped').click();
  await page.getByText('Evidence').first().click();
  await look('causes');
  await tab(page, 'Policies').click();
  await button(page, /^Try them/).click();
  await region(page, 'Policies').getByRole('table').waitFor();
  await look('policies');
  await tab(page, 'Proof').click();
  await region(page, 'Proof').getByRole('table').waitFor();
  await look('proof');
};

/** Each route, and ways through its states. */
export const TOURS: Record<string, Record<string, Tour>> = {
  '/': { start },
  '/scenarios/': { scenarios },
  '/session/': { scenario, transcript },
  '/spend/': { spend },
  '/digest/': { lab },
  '/settings/': { settings },
  '/matrix/': { matrix },
  '/compare/': { compare },
  '/play/': { play },
  '/lessons/': { lessons },
};
