import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { expect } from './support';

const EVERY_RULE: axe.RunOptions = {};
/** A change of scheme changes colours and nothing else. */
const COLOUR_RULES: axe.RunOptions = { runOnly: ['color-contrast', 'link-in-text-block'] };

/** A fault that is moderate or worse fails the test. */
async function faultsOf(page: Page, rules: axe.RunOptions) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const violations = await page.evaluate(
    async (options) => (await window['axe'].run(options)).violations as axe.Result[],
    { ...rules, resultTypes: ['violations'] },
  );
  return violations
    .filter(({ impact }) => impact !== 'minor')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}

/** Runs axe in the page's colour scheme and then in the other, where it leaves the page. */
export async function expectAccessible(page: Page, state: string) {
  const isDark = await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches);
  const [first, second] = isDark ? (['dark', 'light'] as const) : (['light', 'dark'] as const);
  expect.soft(await faultsOf(page, EVERY_RULE), `${state}, ${first}`).toEqual([]);
  await page.emulateMedia({ colorScheme: second });
  expect.soft(await faultsOf(page, COLOUR_RULES), `${state}, ${second}`).toEqual([]);
}
