import { join } from 'node:path';
import { SITE } from '../../scripts/support/browser-tests.js';
import { ROOT } from '../../scripts/support/commands.js';
import { startFileHost } from '../support/file-host';
import { exportAs, exportItem } from './exports';
import { boilerLog, FAULT } from './logs';
import { NOISY_FOLDER } from './spend-files';
import {
  button,
  choosePolicy,
  download,
  drop,
  expect,
  expectStop,
  openFromMenu,
  openStart,
  region,
  test,
} from './support';

// These need a second build, which `npm run test:install` makes.
let host: Awaited<ReturnType<typeof startFileHost>>;
test.beforeAll(async () => void (host = await startFileHost(join(ROOT, SITE.folder), SITE.basePath)));
test.afterAll(() => host?.stop());

// The host has nothing outside the sub-path, and the guard fails on any file that is not found.
test.beforeEach(async ({ page, guard }) => {
  guard.allowOrigin(host.url);
  await openStart(page, host.url);
});

const under = (path: string) => new RegExp(`^${host.url}${path}`);

test('a run keeps the sub-path in its address and its link, and exports', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('navigation').getByRole('link', { name: 'Scenarios' }).click();
  await page.locator('a[href*="/session/?scenario=failing-build"]').last().click();
  await expectStop(page, 'answered');
  await expect(page).toHaveURL(under('/session/\\?id='));
  await page.reload();
  await expectStop(page, 'answered');

  await button(page, 'More').click();
  await page.getByRole('menuitem', { name: 'Copy link' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(under('/session/\\?scenario='));
  await page.keyboard.press('Escape');

  expect((await exportAs(page, 'Timeline as SVG')).bytes.toString()).toContain('@font-face');
  await (await exportItem(page, 'Report')).click();
  expect((await download(button(page, 'Save report'))).bytes.toString()).toContain('<div id="root">');
});

test('the icon is served under the sub-path', async ({ page }) => {
  const icon = await page.locator('link[rel=icon]').evaluate((link: HTMLLinkElement) => link.href);
  expect(icon).toBe(`${host.url}/icon.svg`);
  expect(await (await page.request.get(icon)).text()).toContain('<svg');
});

test('Monaco, SQLite and the sandbox load', async ({ page, file }) => {
  await openFromMenu(page, 'Digest lab');
  await drop(page, file('boiler.log', boilerLog), region(page, 'Drop zone'));
  const pane = region(page, 'Try a retrieval');
  for (const [tool, name, source, reply] of [
    ['query_handle', 'SQL', "SELECT text FROM records WHERE text LIKE '%valve%'", FAULT],
    ['run_code', 'JavaScript', 'return [...lines()].length + 321;', '4321'],
  ]) {
    await pane.getByRole('combobox', { name: 'Tool' }).selectOption(tool);
    await pane.getByRole('textbox', { name }).focus();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.insertText(source);
    await button(pane, 'Run').click();
    await expect(page.getByRole('group', { name: 'Reply' })).toContainText(reply);
  }
});

test('the spend page offers the drop alone, and keeps the sub-path', async ({ page, file }) => {
  await page.getByRole('navigation').getByRole('link', { name: 'Spend' }).click();
  await page.getByRole('heading', { name: 'Drop a folder of transcripts' }).waitFor();
  await expect(button(page, /this computer/)).toHaveCount(0);
  await drop(
    page,
    Object.entries(NOISY_FOLDER).map(([name, text]) => file(name, text)),
  );
  await page.getByRole('combobox', { name: 'Group by' }).selectOption('command');
  await expect(page).toHaveURL(under('/spend/\\?.*by=command'));
  await button(region(page, 'Table'), 'step 2').click();
  await expect(page).toHaveURL(under('/session/\\?id='));
});

test('the other pages that rewrite their address keep the sub-path', async ({ page }) => {
  await openFromMenu(page, 'Be the model');
  await button(page, 'Start').click();
  await expect(page).toHaveURL(under('/play/\\?id='));

  await openFromMenu(page, 'Matrix');
  await page.getByRole('checkbox', { name: 'Truncate', exact: true }).click();
  await expect(page).toHaveURL(under('/matrix/\\?'));

  await page.goto(`${host.url}/compare/?scenario=small-results&policy=none&policy=spillway`);
  await choosePolicy(page.getByRole('group', { name: 'Lane 1' }), 'masking');
  await expect(page).toHaveURL(under('/compare/\\?.*policy=masking'));
});
