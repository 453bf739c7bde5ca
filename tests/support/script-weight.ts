import { gzipSync } from 'node:zlib';
import type { Page, Response } from '@playwright/test';
import { openStart } from './browser-actions';

export const START_PAGE_BYTES = 250_000;

const INLINE_SCRIPT = /<script>(.*?)<\/script>/gs;

async function scriptIn(response: Response) {
  const type = response.headers()['content-type'] ?? '';
  if (/javascript|wasm/.test(type)) return response.body();
  if (!type.includes('html')) return '';
  return [...(await response.text()).matchAll(INLINE_SCRIPT)].map(([, code]) => code).join('');
}

/**
 * Opens the start page, and gzips each script that the page or a worker fetches until the network is idle, prefetches
 * and the page's inline scripts included. `meanwhile` runs before the count is closed.
 */
export async function weighStartPage(page: Page, origin = '', meanwhile?: () => Promise<unknown>) {
  const scripts = new Map<string, Promise<string | Buffer>>();
  const note = (response: Response) => {
    if (response.request().method() === 'GET') scripts.set(response.url(), scriptIn(response));
  };
  page.context().on('response', note);
  await openStart(page, origin);
  await meanwhile?.();
  await page.waitForLoadState('networkidle');
  page.context().off('response', note);
  const sizes = (await Promise.all(scripts.values()))
    .filter((script) => script.length > 0)
    .map((script) => gzipSync(script).length);
  return { files: sizes.length, bytes: sizes.reduce((total, size) => total + size, 0) };
}
