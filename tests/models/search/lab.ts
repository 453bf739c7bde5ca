// Searches as a user does in the digest lab, which gives the reply that a model would get.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { drop } from '../../support/browser-actions';
import { expectPage, region } from '../in-browser';

export const pane = (page: Page) => region(page, 'Try a retrieval');
export const runButton = (page: Page) => pane(page).getByRole('button', { name: 'Run', exact: true });

export async function openInLab(
  { page, folder }: { page: Page; folder: string },
  name: string,
  text: string,
) {
  writeFileSync(join(folder, name), text);
  await page.goto('/digest/', { waitUntil: 'networkidle' });
  await drop(page, join(folder, name), region(page, 'Drop zone'));
  await pane(page).getByRole('combobox', { name: 'Tool' }).selectOption('search_handles');
}

export async function startSearch(page: Page, query: string) {
  await pane(page).getByRole('textbox').first().fill(query);
  await runButton(page).click();
}

/** The reply's heading, and the passages on its first page, best first. */
export async function search(page: Page, query: string) {
  await startSearch(page, query);
  // The button has another name while the search runs.
  await expectPage(runButton(page)).toBeVisible();
  const lines = pane(page).getByRole('group', { name: 'Reply' }).locator('pre > span');
  const reply = (await lines.allTextContents()).join('\n');
  const [heading, ...passages] = reply.replace(/\nMore: [^\n]*$/, '').split(/\n\[\w+\] #\d+, /);
  return { heading, passages };
}
