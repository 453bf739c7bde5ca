// How long the page's main thread is ever held, in Chromium with a profile on disk, as a user's is.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { drop, openStart } from '../support/browser-actions';
import { startServer } from '../support/built-app';
import { launchOptions } from '../support/chromium';
import { bigTranscript } from './big-transcript';
import { checkTarget, median, printTable } from './report';

const ROUNDS = 3;
/** The browser reports only tasks that take longer than this. */
const LONG_TASK_MS = 50;
/** An answer to a click or a key within this time feels immediate. */
const RESPONSIVE_MS = 100;
const CONTROL_MS = 120;

interface Trial {
  start(page: Page): Promise<unknown>;
  /** A selector that matches once the work is done. */
  done: string;
}

const folder = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
const transcript = join(folder, 'big.jsonl');

const incident: Trial = {
  start: (page) => page.getByRole('link', { name: 'Run the example' }).click(),
  done: '[data-stop=answered]',
};
const bigImport: Trial = { start: (page) => drop(page, transcript), done: '[aria-valuemax="10000"]' };
/** Holds the thread on purpose, in the very task that finishes, to show that such a task is seen. */
const control: Trial = {
  start: (page) =>
    page.evaluate(`setTimeout(() => {
      for (const end = performance.now() + ${CONTROL_MS}; performance.now() < end; );
      document.body.id = 'held';
    })`),
  done: '#held',
};

/** Waits inside the page, since Playwright's own polling would run on the thread that is being measured. */
const observeUntil = (page: Page, done: string) =>
  page.evaluateHandle((selector) => {
    const tasks: number[] = [];
    const observer = new PerformanceObserver((list) =>
      tasks.push(...list.getEntries().map(({ duration }) => duration)),
    );
    observer.observe({ type: 'longtask' });
    const start = performance.now();
    const result = new Promise<{ tasks: number[]; total: number }>((resolve, reject) => {
      const timer = setInterval(() => {
        const error = document.querySelector('main [role=alert]');
        if (error) reject(new Error(error.textContent));
        if (!document.querySelector(selector)) return;
        clearInterval(timer);
        const total = performance.now() - start;
        // The frame that shows the result counts too.
        requestAnimationFrame(() =>
          setTimeout(() =>
            resolve({ total, tasks: [...tasks, ...observer.takeRecords().map(({ duration }) => duration)] }),
          ),
        );
      }, 20);
    });
    return { result };
  }, done);

async function measure(origin: string, { start, done }: Trial) {
  const profile = mkdtempSync(join(folder, 'profile-'));
  const context = await chromium.launchPersistentContext(profile, {
    ...launchOptions,
    viewport: { width: 1440, height: 900 },
  });
  try {
    const [page] = context.pages();
    await openStart(page, origin);
    const observing = await observeUntil(page, done);
    await start(page);
    const { tasks, total } = await observing.evaluate(({ result }) => result);
    return { longest: Math.max(0, ...tasks), count: tasks.length, total };
  } finally {
    await context.close();
    rmSync(profile, { recursive: true });
  }
}

async function inRounds(origin: string, trial: Trial) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await measure(origin, trial));
  return rounds;
}

const row = (name: string, rounds) => [
  name,
  (median(rounds.map(({ total }) => total)) / 1000).toFixed(1),
  rounds.map(({ count }) => count).join(', '),
  rounds.map(({ longest }) => (longest ? Math.round(longest) : `under ${LONG_TASK_MS}`)).join(', '),
];
const longestOf = (rounds) => median(rounds.map(({ longest }) => longest));

const server = await startServer('serve');
try {
  writeFileSync(transcript, bigTranscript());
  const held = [await measure(server.origin, control)];
  const runs = await inRounds(server.origin, incident);
  const imports = await inRounds(server.origin, bigImport);
  printTable('Main-thread tasks in Chromium, each round in a new profile', [
    ['Work', 'Seconds (median)', 'Long tasks', 'Longest, ms'],
    row('The 40 MB incident, from the click', runs),
    row('A 100 MB transcript, from the drop', imports),
    row(`Control: held for ${CONTROL_MS} ms`, held),
  ]);
  checkTarget('the control, in ms', longestOf(held), { atLeast: CONTROL_MS - 1 });
  checkTarget('longest task of the incident, median ms (0: none was long)', longestOf(runs), {
    atMost: LONG_TASK_MS - 1,
  });
  checkTarget('longest task of the import, median ms (0: none was long)', longestOf(imports), {
    atMost: RESPONSIVE_MS,
  });
} finally {
  await server.stop();
  rmSync(folder, { recursive: true, force: true });
}
