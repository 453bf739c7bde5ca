// How much JavaScript the start page fetches before the user reaches for anything, in a new profile on disk.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { startServer } from '../support/built-app';
import { launchOptions } from '../support/chromium';
import { START_PAGE_BYTES, weighStartPage } from '../support/script-weight';
import { checkTarget, printTable } from './report';

/** A download that is only put off still counts. */
const LINGER_MS = 5000;

const profile = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
const server = await startServer('serve');

async function inBrowser<Result>(work: (page: Page) => Promise<Result>) {
  const context = await chromium.launchPersistentContext(profile, {
    ...launchOptions,
    viewport: { width: 1440, height: 900 },
  });
  try {
    return await work(context.pages()[0]);
  } finally {
    await context.close();
  }
}

async function weigh(page: Page) {
  const weight = await weighStartPage(page, server.origin, async () => {
    // A link may prefetch once it is in view.
    for (const link of await page.getByRole('link').all()) await link.scrollIntoViewIfNeeded();
    await page.waitForTimeout(LINGER_MS);
  });
  const listed = await page.getByRole('region', { name: 'Saved sessions' }).getByRole('listitem').count();
  return { ...weight, listed, workers: page.workers().length };
}

async function saveSessions(page: Page) {
  for (const policy of ['truncate', 'spillway']) {
    await page.goto(`${server.origin}/session/?scenario=failing-build&policy=${policy}`);
    await page.waitForURL(/id=/);
  }
}

try {
  const first = await inBrowser(weigh);
  await inBrowser(saveSessions);
  const later = await inBrowser(weigh);
  printTable("The start page's scripts, each gzipped, whether or not it came from the cache", [
    ['Visit', 'Sessions listed', 'Workers', 'Files', 'Bytes'],
    ['First', first.listed, first.workers, first.files, first.bytes],
    ['Later', later.listed, later.workers, later.files, later.bytes],
  ]);
  checkTarget('sessions listed on the later visit', later.listed, { atLeast: 2 });
  checkTarget('bytes on the first visit', first.bytes, { atMost: START_PAGE_BYTES - 1 });
  checkTarget('bytes with saved sessions', later.bytes, { atMost: START_PAGE_BYTES - 1 });
} finally {
  await server.stop();
  rmSync(profile, { recursive: true, force: true });
}
