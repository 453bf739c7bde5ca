import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { SCAN_PATH, scannedFilePath } from '@/lib/analysis/spend/view/served';
import { RANKED_PRESETS } from '@/lib/analysis/what-if/ranking';
import { homeVariables } from '../support/home-variables';
import { exportItem } from './exports';
import { NOISY_FOLDER } from './spend-files';
import {
  button,
  download,
  drop,
  expect,
  expectStep,
  fact,
  inspector,
  openStart,
  region,
  tab,
  test,
} from './support';

const rows = (page: Page) => region(page, 'Table').getByRole('rowheader');

const writeFolder = (file, folder: string) =>
  Object.entries(NOISY_FOLDER).map(([name, content]) => file(`${folder}/${name}`, content));

test('from a dropped folder to the cause, the step and the fix, and back', async ({
  page,
  file,
  context,
}) => {
  const folder = dirname(writeFolder(file, 'PRIVATE-FOLDER')[0]);
  await openStart(page);
  await drop(page, folder);
  await expect(rows(page)).toHaveText([/pumps/, /valves/]);
  // 783,000 tokens read from the cache, 145,000 written to it, 170 fresh and 1,700 of output, at Sonnet's prices.
  await expect(fact(page, 'Total cost')).toHaveText('$0.80');
  await page.getByText('1 file skipped').click();
  await expect(page.getByRole('list', { name: 'Skipped files' })).toContainText(
    /list\.txt.*not a transcript/,
  );

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const advice = region(page, 'Advice').getByRole('listitem').filter({ hasText: '--silent' });
  await button(advice, 'Copy').click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('--silent');

  await button(region(page, 'What it paid for'), /^gh api/).click();
  await button(region(page, 'Table'), 'Steps').click();
  await button(region(page, 'Table'), 'Steps').click();
  await expect(rows(page)).toHaveText([/valves/, /pumps/]);
  const address = page.url();
  expect(address).not.toMatch(/PRIVATE|gh.api/i);
  await button(region(page, 'Table'), 'step 2').last().click();
  await expectStep(page, 2);
  await expect(inspector(page)).toContainText('gh api');
  await page.goBack();
  await expect(rows(page)).toHaveText([/valves/, /pumps/]);
  await expect(page).toHaveURL(address);

  await button(region(page, 'Cost over time'), /^Mar 9/).click();
  await expect(rows(page)).toHaveText([/valves/]);
  await page.goBack();
  await tab(page, 'Proof').click();
  await expect(
    region(page, 'Proof')
      .getByRole('row', { name: /user turn/ })
      .first(),
  ).toContainText('Too little to tell');
  await tab(page, 'Policies').click();
  await button(page, 'Try them on 2 sessions').click();
  await expect(region(page, 'Policies')).toContainText(
    'This covers 2 sessions. Each percentage is the change from $0.80',
  );
  await expect(region(page, 'Policies').getByRole('rowheader')).toHaveCount(RANKED_PRESETS.length);

  const csv = (await download(await exportItem(page, 'Calls as CSV'))).bytes.toString();
  expect(csv.trim().split('\n')).toHaveLength(1 + 13 + 4);
  const parquet = await download(await exportItem(page, 'Calls as Parquet'));
  expect(parquet.bytes.toString('latin1')).toMatch(/^PAR1.*PAR1$/s);

  await (await exportItem(page, 'Report')).click();
  const plain = (await download(button(page, 'Save report'))).bytes.toString();
  expect(plain).toContain('--silent');
  expect(plain).not.toMatch(/PRIVATE|<script/i);
  await (await exportItem(page, 'Report')).click();
  await page.getByLabel('Include titles and project names').check();
  const named = (await download(button(page, 'Save report'))).bytes.toString();
  expect(new Set(named.match(/PRIVATE-\w+/g))).toEqual(
    new Set(['PRIVATE-TITLE', 'PRIVATE-shop', 'PRIVATE-site']),
  );
});

test('the local server reads the usual folders, and serves only what it found, to its own page', async ({
  page,
  file,
  serve,
}) => {
  const [found, , foreign] = writeFolder(file, 'home/.claude/projects/shop');
  const home = join(found, '../../../..');
  const { origin } = await serve('serve', { ...homeVariables(home), SPILLWAY_HOME: join(home, 'store') });
  await page.goto(`${origin}/spend/?by=project`);
  await expect(rows(page)).toHaveText([/shop/, /site/]);
  await rows(page).first().getByRole('button').click();
  await button(region(page, 'Table'), /pumps/).click();
  await expectStep(page, 13);

  const status = async (path: string, headers = {}) =>
    (await page.request.get(origin + path, { headers })).status();
  const pathOf = (name: string) => scannedFilePath(createHash('sha256').update(name).digest('hex'));
  expect(await status(pathOf(found))).toBe(200);
  expect(await status(pathOf(foreign))).toBe(404);
  expect(await status(scannedFilePath(encodeURIComponent(found)))).toBe(404);
  for (const path of [SCAN_PATH, pathOf(found)]) {
    expect(await status(path, { 'sec-fetch-site': 'cross-site' })).toBe(403);
  }
});
