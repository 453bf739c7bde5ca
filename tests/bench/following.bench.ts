// What an append to a watched file costs, from the disk to the screen, in a short session and in a long one.

import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../support/built-app';
import { bigTranscript } from './big-transcript';
import { checkTarget, median, printTable } from './report';
import { inNewProfile } from './scale/bench-browser';

const LENGTHS = [500, 5000];
const WARM_UPS = 5;
const APPENDS = 20;
const BYTES_PER_STEP = 10_000;

const folder = mkdtempSync(join(tmpdir(), 'spillway-bench-'));
const steps = Math.max(...LENGTHS) + WARM_UPS + APPENDS;
// A response's first line has its text.
const [opening, ...pieces] = bigTranscript(steps, steps * BYTES_PER_STEP).split(/^(?=.*"text":"Checking )/m);

async function measure(length: number) {
  const path = join(folder, `${length}.jsonl`);
  writeFileSync(path, opening + pieces.slice(0, length).join(''));
  const server = await startServer('open', path, '--watch');
  try {
    return await inNewProfile(folder, server.url, async ({ page }) => {
      page.setDefaultTimeout(120_000);
      const devTools = await page.context().browser().newBrowserCDPSession();
      const cpuSeconds = async () =>
        (await devTools.send('SystemInfo.getProcessInfo')).processInfo.reduce(
          (sum, { cpuTime }) => sum + cpuTime,
          0,
        );
      // Playwright's own polling would run on the thread that is being measured.
      const shown = (step: number) =>
        page.waitForFunction(
          (count) => document.querySelector(`[aria-valuemax="${count}"]`) && Date.now(),
          step,
          { polling: 10 },
        );
      await shown(length);
      await page
        .getByText(/\d+ findings?|No warnings/)
        .first()
        .waitFor();

      const lags = [];
      let before = 0;
      for (let added = 0; added < WARM_UPS + APPENDS; added++) {
        if (added === WARM_UPS) before = await cpuSeconds();
        const asked = page.waitForEvent('request', (request) => request.url().includes('?from='));
        appendFileSync(path, pieces[length + added]);
        const shownAt = await (await shown(length + added + 1)).jsonValue();
        lags.push(shownAt - (await asked).timing().startTime);
      }
      return { cpu: (((await cpuSeconds()) - before) * 1000) / APPENDS, lag: median(lags.slice(WARM_UPS)) };
    });
  } finally {
    await server.stop();
  }
}

try {
  const results = [];
  for (const length of LENGTHS) results.push(await measure(length));
  printTable('One more step in a watched Claude Code file, in Chromium', [
    [
      'Steps before it',
      "The browser's CPU time, mean ms",
      'From the request for its bytes to the screen, median ms',
    ],
    ...results.map(({ cpu, lag }, index) => [LENGTHS[index], Math.round(cpu), Math.round(lag)]),
  ]);
  const [short, long] = results;
  checkTarget('CPU time at 5,000 steps ÷ at 500', long.cpu / short.cpu, { atMost: 2 });
  checkTarget('time to the screen at 5,000 steps ÷ at 500', long.lag / short.lag, { atMost: 2 });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
