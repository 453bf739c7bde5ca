// Opening, exporting and deleting a long session, in Chromium with a profile on disk, as a user's is.

import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { drop, openStart } from '../support/browser-actions';
import { startServer } from '../support/built-app';
import { longSession } from './long-session';
import { plainStorage } from './plain-storage';
import { checkTarget, median, printTable } from './report';
import { inNewProfile } from './scale/bench-browser';

const STEPS = 10_000;
const ROUNDS = 3;
/** The most that each may take, as a multiple of the plain way's time. */
const TARGETS = { open: 1.5, export: 2, delete: 0.8 };

const folder = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
const path = join(folder, 'long.spillway');

async function seconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function timeSpillway({ page }) {
  const { origin } = new URL(page.url());
  page.setDefaultTimeout(120_000);
  await openStart(page, origin);
  const open = await seconds(async () => {
    await drop(page, path);
    await page.locator(`[aria-valuemax="${STEPS}"]`).waitFor();
  });

  // The engine has one thread, and looks for findings first.
  await page
    .getByText(/\d+ findings?|No warnings/)
    .first()
    .waitFor();
  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  const exported = await seconds(async () => {
    await page.getByRole('menuitem', { name: 'Session file' }).click();
    await download;
  });
  const { size } = statSync(await (await download).path());
  if (size < statSync(path).size * 0.99)
    throw new Error('The exported file is shorter than the one that was opened.');

  await openStart(page, origin);
  await page.getByRole('button', { name: /^Delete Review/ }).click();
  const deleted = await seconds(async () => {
    await page.getByRole('button', { name: 'Delete for good' }).click();
    await page.getByRole('region', { name: 'Saved sessions' }).getByText('None yet').waitFor();
  });
  return { open, export: exported, delete: deleted };
}

async function timePlain({ page }) {
  await openStart(page, new URL(page.url()).origin);
  const run = await plainStorage(page, path);
  const times = {};
  for (const task of Object.keys(TARGETS)) times[task] = await seconds(() => run(task));
  return times;
}

const server = await startServer('serve');
try {
  await writeFile(path, (await longSession(STEPS)).file);
  const [ours, plain] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await inNewProfile(folder, server.url, timeSpillway));
    plain.push(await inNewProfile(folder, server.url, timePlain));
  }
  const mediansOf = (task: string) => [ours, plain].map((rounds) => median(rounds.map((each) => each[task])));
  printTable(`A session of ${STEPS} steps, in seconds (median)`, [
    ['Work', 'Spillway', 'Plain IndexedDB'],
    ...Object.keys(TARGETS).map((task) => [task, ...mediansOf(task).map((time) => time.toFixed(1))]),
  ]);
  for (const [task, atMost] of Object.entries(TARGETS)) {
    const [time, baseline] = mediansOf(task);
    checkTarget(`${task} ÷ plain IndexedDB`, time / baseline, { atMost });
  }
} finally {
  await server.stop();
  rmSync(folder, { recursive: true, force: true });
}
