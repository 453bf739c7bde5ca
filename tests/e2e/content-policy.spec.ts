import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page, Worker } from '@playwright/test';
import { wakeEngine } from '../support/browser-actions';
import { OUT, startFileHost } from '../support/file-host';
import { expect, openStart, test } from './support';

/** From a timer, because Playwright's own call is exempt from the policy. */
const tryEval = (scope: Page | Worker) =>
  (scope as Page).evaluate(() =>
    new Promise((resolve) => setTimeout(resolve)).then(() => new Function('return "ran"')()).catch(String),
  );

let host: Awaited<ReturnType<typeof startFileHost>>;
test.beforeAll(async () => void (host = await startFileHost(OUT)));
test.afterAll(() => host.stop());

test('on a host that sends no policy, a page still blocks an inline script, and it and its worker eval', async ({
  page,
  guard,
}) => {
  guard.allowOrigin(host.url);
  guard.allowError(/inline script/);
  await openStart(page, host.url);

  await expect(page.addScriptTag({ content: 'document.title = "ran"' })).rejects.toThrow(
    /Content Security Policy/,
  );
  await expect(page).toHaveTitle('Spillway');
  expect(await tryEval(page)).toContain('EvalError');
  expect(await tryEval(await wakeEngine(page))).toContain('EvalError');
});

test('spillway serve sends the policy of every page as a header too', async ({ request }) => {
  const header = (await request.get('/')).headers()['content-security-policy'];
  const pages = readdirSync(OUT, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.html'),
  );
  expect(pages).toContain('index.html');
  for (const name of pages) {
    const [, policy] = /"Content-Security-Policy" content="(.+?)"/.exec(
      readFileSync(join(OUT, name), 'utf8'),
    );
    expect(header, name).toContain(policy);
  }
});
