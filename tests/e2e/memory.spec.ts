import type { Page } from '@playwright/test';
import { boilerLog, FAULT } from './logs';
import {
  attachFile,
  calls,
  expectAnswer,
  field,
  followUp,
  goTo,
  lastMessages,
  openSettings,
  says,
  test,
} from './models-support';
import {
  button,
  choosePolicy,
  expect,
  expectStop,
  inspector,
  region,
  rowInTranscript,
  runStatus,
} from './support';

const dialog = (page: Page) => page.getByRole('dialog');
const group = (page: Page, name: string) => page.getByRole('group', { name, exact: true });

async function type(page: Page, text: string) {
  await dialog(page).locator('.view-lines').first().click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(text);
}

test('of two tabs that save one note at once, one wins and the other loses nothing', async ({
  page,
  context,
}) => {
  const tabs = [page, await context.newPage()];
  for (const [index, tab] of tabs.entries()) {
    await openSettings(tab);
    await button(tab, 'New shared note').click();
    await type(tab, `From-tab-${index}`);
    await field(tab, 'Name').fill('plan');
  }
  await Promise.all(tabs.map((tab) => button(tab, 'Save').click()));
  const conflicts = () => Promise.all(tabs.map((tab) => dialog(tab).getByRole('alert').count()));
  await expect.poll(async () => (await conflicts()).toSorted()).toEqual([0, 1]);
  const lost = (await conflicts()).indexOf(1);
  const [loser, winner] = [tabs[lost], tabs[1 - lost]];
  await expect(group(winner, 'Shared notes')).toContainText('version 1');
  await expect(dialog(loser).locator('.view-lines')).toHaveText([`From-tab-${lost}`, `From-tab-${1 - lost}`]);

  await button(loser, 'Replace version 1').click();
  await expect(group(loser, 'Shared notes')).toContainText('version 2');
  await button(loser, 'Edit plan').click();
  await type(loser, 'Unsaved');
  await loser.keyboard.press('Escape');
  await expect(dialog(loser)).toBeHidden();
  await button(loser, 'Edit plan').click();
  await expect(dialog(loser).locator('.view-lines')).toHaveText('Unsaved');
  await button(loser, 'Discard changes').click();
  await button(loser, 'Delete plan').click();
  await button(loser, 'Delete for good').click();
  await expect(group(loser, 'Shared notes').getByRole('listitem')).toHaveCount(0);
});

test('a chat uses all three tiers, and its restart outlives it', async ({ page, server, file }) => {
  const add = (name: string, ...paths: string[]) => group(page, name).locator('input').setInputFiles(paths);
  await add('Memory files', file('AGENTS.md', 'Be brief.'), file('logo.png', new Uint8Array([137, 1, 0, 2])));
  await expect(group(page, 'Memory files').getByRole('alert')).toContainText('logo.png is not text');
  await add('Knowledge base', file('valves.md', 'Valve 9 sticks in winter.'));
  await expect(group(page, 'Knowledge base')).toContainText('valves.md');

  server.script = [
    calls('search_knowledge', { query: 'valve' }),
    calls('think', { thought: 'Valve 9.' }),
    says('Noted.'),
  ];
  await goTo(page, 'Sessions');
  await button(page, 'Start a chat').click();
  await field(page, 'Question').fill('Which valve?');
  await choosePolicy(page, 'memory');
  await button(page, 'Ask').click();
  await expectAnswer(page, 'Noted.');
  expect(server.received[0].request.system).toContain('Be brief.');
  expect(server.received[1].request.messages.at(-1).text).toContain('L1: Valve 9 sticks');

  await (await rowInTranscript(page, /^search_knowledge/)).click();
  await button(inspector(page), 'Edit valves.md').click();
  await expect(dialog(page).locator('.view-lines')).toContainText('winter');
  await button(page, 'Discard changes').click();
  await (await rowInTranscript(page, /^Rewrote Scratchpad/)).click();
  await button(inspector(page), 'Edit the scratchpad').click();
  await type(page, 'Valve 4, in fact.');
  await button(page, 'Save').click();
  await expect(inspector(page)).toContainText('Valve 4, in fact.');
  await attachFile(page, file('boiler.log', boilerLog));
  await followUp(page, 'What went wrong?');
  await expectAnswer(page, FAULT);
  expect(server.received.at(-1).request.system).toContain('\nValve 4, in fact.\n</scratchpad>');

  await button(page, 'More').click();
  await page.getByRole('menuitem', { name: 'Compress and restart' }).click();
  await button(page, 'Restart').click();
  await expect(runStatus(page)).toHaveText('ready for your message');
  await expect(region(page, 'Figures')).toContainText(/Context window[1-9]/);
  await expect(inspector(page).getByRole('link', { name: 'the session before' })).toBeVisible();
  await expect(inspector(page)).toContainText('] open_file');
  const handle = /\[(h_\w+)\] open_file/.exec(await inspector(page).innerText())[1];

  await goTo(page, 'Sessions');
  const rows = region(page, 'Saved sessions').getByRole('listitem');
  await rows
    .filter({ hasNotText: 'restarted' })
    .getByRole('button', { name: /^Delete/ })
    .click();
  await button(page, 'Delete for good').click();
  await expect(rows).toHaveCount(1);
  await rows.getByRole('link').click();
  server.script = [calls('read_handle', { handle, endLine: 1 }), says('Still here.')];
  await followUp(page, 'And line 1?');
  await expectAnswer(page, 'Still here.');
  expect(lastMessages(server).at(-1).text).toContain(`L1: ${boilerLog.split('\n')[0]}`);
  expect(server.received.at(-1).request.system).toMatch(/Valve 4, in fact[^]*Be brief/);
});

test('project-memory passes, and shows the session before', async ({ page }) => {
  await page.goto('/session/?scenario=project-memory&policy=memory');
  await expectStop(page, 'answered');
  await expect(runStatus(page)).toContainText('answer correct');
  await button(inspector(page), 'the first').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('First session: The day before');
  await (await rowInTranscript(page, /^write_memory/)).click();
  await button(inspector(page), 'Edit AGENTS.md').click();
  await expect(dialog(page).locator('.view-lines')).toContainText(/Releases\sgo\sto/);
});
