import type { BrowserContext, Page } from '@playwright/test';
import { CATALOGUE } from '@/lib/agent/models/browser/catalogue';
import { CLASSROOM } from '../support/chromium';
import { CHAT, EMBEDDINGS, ggufFile, sha256, startModelHost } from '../support/model-host';
import { expectAccessible } from './axe';
import { picker, test } from './models-support';
import { button, expect, fact, region } from './support';

const MODEL = CATALOGUE.find(({ kind }) => kind === 'embeddings');
const FILE = ggufFile(EMBEDDINGS, MODEL.bytes);

const section = (page: Page) => region(page, 'Search by meaning');
const dialog = (page: Page) => page.getByRole('dialog');

/** Rewrites the catalogue in the page's scripts, so that its model is the stand-in's file. */
const downloadFrom = (context: BrowserContext, url: string) =>
  context.route('**/_next/static/chunks/*.js', async (route) => {
    const response = await route.fetch();
    const script = await response.text();
    const body = script.includes(MODEL.sha256)
      ? script.replaceAll(MODEL.source, url).replaceAll(MODEL.sha256, sha256(FILE))
      : script;
    await route.fulfill({ response, body });
  });

test('a model is fetched only on consent, resumes after a reload, and can be deleted', async ({
  page,
  context,
  own,
}) => {
  const host = await startModelHost(FILE);
  own(host, host.url);
  await downloadFrom(context, host.url);
  await page.goto('/settings/');
  await button(page, `Download ${MODEL.name}`).click();
  await expect(fact(dialog(page), 'Size')).toHaveText('25 MB');
  await expect(fact(dialog(page), 'Source')).toHaveText(`${new URL(host.url).host}/maker/model`);
  await expect(fact(dialog(page), 'Licence')).toHaveText('Apache-2.0');
  await expectAccessible(page, 'asking to download');
  expect(host.ranges).toEqual([]);

  host.holdAt = 10_000_000;
  await button(dialog(page), 'Download 25 MB').click();
  await expect(dialog(page)).toContainText('Downloading: 10 MB of 25 MB');
  await button(dialog(page), 'Cancel').click();
  await button(dialog(page), 'Resume: 15 MB to go').waitFor();

  await page.reload();
  const other = await context.newPage();
  await other.goto('/settings/');
  await expect(section(other)).toContainText('10 MB of 25 MB is downloaded.');
  await button(page, `Resume ${MODEL.name}`).click();
  await button(dialog(page), 'Resume: 15 MB to go').click();
  await expect(dialog(page)).toBeHidden();
  expect(host.ranges).toEqual([undefined, 'bytes=10000000-']);
  await expect(picker(other, 'Search with')).toHaveValue(MODEL.id);
  await expect(region(page, 'Storage')).toContainText('Model files take 25 MB');

  await button(other, `Delete ${MODEL.name}`).click();
  await button(dialog(other), 'Delete').click();
  await expect(section(page)).toContainText('Not downloaded.');
  await expect(picker(page, 'Search with')).toHaveValue('keywords');
});

test('over plain HTTP, a model comes from disk, and one of the wrong kind is refused', async ({
  page,
  context,
  baseURL,
  guard,
  file,
}) => {
  // The app's server answers only to its own address, so the test passes each request on.
  const origin = `http://${CLASSROOM}:${new URL(baseURL).port}`;
  guard.allowOrigin(origin);
  guard.allowError(/Cross-Origin-Opener-Policy/);
  await context.route(`${origin}/**`, async (route) =>
    route.fulfill({ response: await route.fetch({ url: route.request().url().replace(origin, baseURL) }) }),
  );
  await page.goto(`${origin}/settings/`);
  await expect(region(page, 'Storage')).toContainText('This page came over plain HTTP');

  const chat = file('Pupil-1B.gguf', ggufFile(CHAT));
  await section(page).locator('input[type=file]').setInputFiles(chat);
  await expect(section(page).getByRole('alert')).toContainText('Pupil-1B.gguf is a chat model');
  const models = region(page, 'Models in this browser');
  await models.locator('input[type=file]').setInputFiles(chat);
  await expect(models.getByRole('status')).toContainText('now in this browser as Pupil-1B');
  await page.reload();
  await expect(models.getByRole('listitem', { name: 'Pupil-1B' })).toContainText('Ready. It takes 4.1 kB');
});
