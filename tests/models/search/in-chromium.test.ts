import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { addModel, expectPage, openApp } from '../in-browser';
import { MODELS, whyUnavailable } from '../model-files';
import { openInLab, pane, runButton, search, startSearch } from './lab';
import { TEXTS } from './questions';

const unavailable = await whyUnavailable(MODELS.embeddings);
beforeEach(({ skip }) => skip(!!unavailable, unavailable));

const textOf = (name: string) => TEXTS.find((each) => each.name === name).text;
const BOTH_WAYS = 'Every passage was searched both ways';

async function appWithModel(options?: Parameters<typeof openApp>[0]) {
  const app = await openApp(options);
  onTestFinished(app.close);
  await addModel(app.page, MODELS.embeddings, 'Search by meaning');
  return app;
}

test('a real embeddings model in Chromium finds what keywords miss, with no request to anyone', async () => {
  const app = await appWithModel();
  await openInLab(app, 'handbook.md', textOf('handbook.md'));
  const { heading, passages } = await search(app.page, 'How do I save for retirement?');
  expect(heading).toContain(`(0 matching). ${BOTH_WAYS}`);
  expect(passages[0]).toContain('the pension scheme');
  expect(app.faults).toEqual([]);
});

test('it works over plain HTTP, even on a passage or a query that is too long for the model', async () => {
  const app = await appWithModel({ overPlainHttp: true });
  expect(await app.page.evaluate(() => isSecureContext)).toBe(false);
  await openInLab(app, 'mixed.txt', `${'中文'.repeat(300)}\nThe ship sank in a storm.\n`);
  const { heading, passages } = await search(app.page, `boat wreck ${'!'.repeat(600)}`);
  expect(heading).toContain(BOTH_WAYS);
  expect(passages.join()).toContain('The ship sank');
});

test('a long search shows its progress, can be cancelled, and leaves the model working', async () => {
  const app = await appWithModel();
  const { page } = app;
  await openInLab(app, 'server.log', textOf('server.log'));
  await startSearch(page, 'Did a disk fill up?');
  await expectPage(pane(page).getByRole('progressbar')).toBeVisible();
  await pane(page).getByRole('button', { name: 'Cancel' }).click();
  await expectPage(runButton(page)).toBeVisible();
  await expectPage(pane(page).getByRole('group', { name: 'Reply' })).toBeHidden();

  await startSearch(page, 'Was there a power cut?');
  await expectPage(pane(page)).toContainText(/meaning · [1-9]/);
  await pane(page).getByRole('button', { name: 'Cancel' }).click();
  expect(app.faults).toEqual([]);
});
