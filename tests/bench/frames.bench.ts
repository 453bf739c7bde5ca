// Frames while a long session is scrubbed, zoomed, read and replayed, in Chromium with a profile on disk.

import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { drop, openStart } from '../support/browser-actions';
import { startServer } from '../support/built-app';
import { launchOptions } from '../support/chromium';
import { recordFrames, watchLongTasks, whenOpen, type Recording } from './frame-recorder';
import { prepare, TRIALS, type Trial } from './frame-trials';
import { gesturesOn } from './gestures';
import { longSession } from './long-session';
import { checkTarget, printTable } from './report';

const STEPS = 10_000;
const HANDLES = 1000;
/** A frame lasts 16.7 ms, by a clock that is rounded to 0.1 ms. One that is missed lasts twice that. */
const FRAME_MS = 17;
const LONG_TASK_MS = 50;
const CONTROL_MS = 60;

/** One key in five holds the thread, which the figures have to show. */
const CONTROL: Trial = {
  name: `Control: every fifth key is held up for ${CONTROL_MS} ms`,
  async act(hands, page) {
    await page.evaluate((ms) => {
      let keys = 0;
      addEventListener('keydown', () => {
        if (keys++ % 5 === 0) for (const end = performance.now() + ms; performance.now() < end;);
      });
    }, CONTROL_MS);
    await hands.hold('ArrowRight', 60);
  },
  moves: ['step', 5020, 5040],
};

function figuresOf({ name, moves: [figure, from, to] }: Trial, { frames, longTasks }: Recording) {
  const intervals = frames.map(({ interval }) => interval).sort((a, b) => a - b);
  const values = frames.map((frame) => frame[figure]);
  return {
    name,
    frames: frames.length,
    late: intervals.filter((interval) => interval > FRAME_MS).length,
    p95: intervals[Math.ceil(intervals.length * 0.95) - 1] ?? Infinity,
    longest: Math.max(0, ...longTasks),
    hasMoved: Math.min(...values) <= from && Math.max(...values) >= to,
  };
}

async function measure(page: Page, trial: Trial) {
  const hands = await gesturesOn(page);
  await prepare(page, trial);
  return figuresOf(trial, await recordFrames(page, () => trial.act(hands, page)));
}

const taskCell = (longest: number) => (longest ? Math.round(longest) : `under ${LONG_TASK_MS}`);

const folder = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
const path = join(folder, 'long.spillway');
const { totals, file } = await longSession(STEPS);
await writeFile(path, file);

const server = await startServer('serve');
const context = await chromium.launchPersistentContext(join(folder, 'profile'), {
  ...launchOptions,
  viewport: { width: 1440, height: 900 },
});
try {
  const [page] = context.pages();
  await watchLongTasks(page);
  await openStart(page, server.origin);
  const opening = await whenOpen(page, () => drop(page, path));
  await openStart(page, server.origin);
  const reopening = await whenOpen(page, () => page.getByRole('link', { name: /^Review/ }).click());

  const speed = page.getByRole('button', { name: /^Speed/ });
  while ((await speed.textContent()) !== '16×') await speed.click();
  const results = [];
  for (const trial of TRIALS) results.push(await measure(page, trial));
  const control = await measure(page, CONTROL);

  const { steps, offloads, compactions, retrievals } = totals;
  printTable(`${steps} steps, ${offloads} handles, ${compactions} compactions and ${retrievals} retrievals`, [
    ['Work', 'Frames', 'Late', '95th percentile, ms', 'Longest task, ms'],
    ...[...results, control].map(({ name, frames, late, p95, longest }) => [
      name,
      frames,
      late,
      p95.toFixed(1),
      taskCell(longest),
    ]),
    ['Open its file', '', '', '', taskCell(opening)],
    ['Reopen it from the start page', '', '', '', taskCell(reopening)],
  ]);
  checkTarget('steps', steps, { atLeast: STEPS });
  checkTarget('handles', offloads, { atLeast: HANDLES });
  checkTarget("the control's 95th percentile, ms", control.p95, { atLeast: 2 * FRAME_MS });
  checkTarget("the control's longest task, ms", control.longest, { atLeast: CONTROL_MS - 1 });
  checkTarget(
    'trials that moved the view as far as planned',
    results.filter(({ hasMoved }) => hasMoved).length,
    {
      atLeast: TRIALS.length,
    },
  );
  checkTarget('the worst 95th percentile, ms', Math.max(...results.map(({ p95 }) => p95)), {
    atMost: FRAME_MS,
  });
  checkTarget('the longest task, ms (0: none was long)', Math.max(...results.map(({ longest }) => longest)), {
    atMost: LONG_TASK_MS,
  });
} finally {
  await context.close();
  await server.stop();
  rmSync(folder, { recursive: true, force: true });
}
