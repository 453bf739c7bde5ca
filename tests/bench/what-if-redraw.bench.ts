// From a move of a what-if's slider to the frame that shows its result, in Chromium, on a 500-step transcript.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Locator, type Page } from '@playwright/test';
import { drop, openStart } from '../support/browser-actions';
import { startServer } from '../support/built-app';
import { launchOptions } from '../support/chromium';
import { bigTranscript } from './big-transcript';
import { checkTarget, median, printTable } from './report';

const STEPS = 500;
const TARGET_MS = 200;
const MOVES = 6;

/** The figures and the chart are drawn from one result, so the table's `aria-busy` speaks for both. */
async function timeMove(slider: Locator, key: string) {
  const timing = await slider.evaluateHandle((element) => {
    const table = document.querySelector('table[aria-busy]');
    const chart = () => document.querySelector('[data-kind=what-if]').innerHTML;
    const before = chart();
    let start = 0;
    element.addEventListener('keydown', ({ timeStamp }) => (start = timeStamp), { once: true });
    const result = new Promise<{ ms: number; isRedrawn: boolean }>((resolve) => {
      const observer = new MutationObserver(() => {
        if (table.ariaBusy === 'true') return;
        observer.disconnect();
        requestAnimationFrame(() =>
          setTimeout(() => resolve({ ms: performance.now() - start, isRedrawn: chart() !== before })),
        );
      });
      observer.observe(table, { attributeFilter: ['aria-busy'] });
    });
    return { result };
  });
  await slider.press(key);
  return timing.evaluate(({ result }) => result);
}

async function timeMoves(page: Page, name: string, key: string) {
  const slider = page.getByRole('slider', { name, exact: true });
  const moves = [];
  for (let move = 0; move < MOVES; move++) moves.push(await timeMove(slider, key));
  const times = moves.map(({ ms }) => Math.round(ms));
  return { times, redrawn: moves.filter(({ isRedrawn }) => isRedrawn).length };
}

const folder = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
const server = await startServer('serve');
const context = await chromium.launchPersistentContext(join(folder, 'profile'), {
  ...launchOptions,
  viewport: { width: 1440, height: 900 },
});
try {
  const transcript = join(folder, 'long.jsonl');
  writeFileSync(transcript, bigTranscript(STEPS, STEPS * 10_000));
  const [page] = context.pages();
  page.setDefaultTimeout(300_000);
  // tsx wraps named functions in a helper, which the page does not have.
  await page.addInitScript('globalThis.__name = (target) => target');
  await openStart(page, server.origin);
  await drop(page, transcript);
  await page.getByRole('button', { name: /^(\d+ findings?|No warnings)$/ }).waitFor();
  const opened = performance.now();
  await page.getByRole('button', { name: 'What if…' }).click();
  await page.locator('table[aria-busy=false]').waitFor();
  const firstSeconds = (performance.now() - opened) / 1000;

  const threshold = page.getByRole('slider', { name: 'Threshold' });
  // From 3,000 tokens, there are stops enough on both sides, and results of those sizes.
  while ((await threshold.getAttribute('aria-valuetext')) !== '3k tokens')
    await timeMove(threshold, 'ArrowLeft');
  const usual = await threshold.inputValue();
  async function backToUsual() {
    await threshold.fill(usual);
    await page.locator('table[aria-busy=false]').waitFor();
    await page.locator('figure[aria-busy=false]').waitFor();
  }
  const early = await timeMoves(page, 'Threshold', 'ArrowRight');
  await backToUsual();
  const down = await timeMoves(page, 'Threshold', 'ArrowLeft');
  await backToUsual();
  const trials = {
    'Threshold, up, before the curve is ready': early,
    'Threshold, down': down,
    'Pointer size, which writes each pointer again': await timeMoves(page, 'Pointer size', 'ArrowLeft'),
  };
  printTable(`A what-if on ${STEPS} steps, whose first figures took ${firstSeconds.toFixed(1)} s`, [
    ['Slider', 'Each move, ms', 'Moves that changed the chart'],
    ...Object.entries(trials).map(([name, { times, redrawn }]) => [name, times.join(', '), redrawn]),
  ]);
  for (const [name, { times }] of Object.entries(trials)) {
    checkTarget(`${name}, median ms`, median(times), { atMost: TARGET_MS });
  }
  checkTarget('moves down that changed the chart', down.redrawn, { atLeast: MOVES - 1 });
} finally {
  await context.close();
  await server.stop();
  rmSync(folder, { recursive: true, force: true });
}
