import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { findHeadlessShell } from './scripts/support/chromium.js';
import { homeVariables } from './tests/support/home-variables';
import { launchOptions } from './tests/support/chromium';

/** In the order in which they start. Long tests come early, so that none is left running alone at the end. */
const PROJECTS = [
  // A worker runs the 40 MB incident once for all of these, so one worker takes them all.
  { name: 'incident', testMatch: /(incident-inspector|incident-timeline|layout)\.spec/, workers: 1 },
  // `npm test` leaves out these three, which are slow, or need a second browser or a second build.
  { name: 'faults', testMatch: /(storage-[\w-]+|limits)\.spec/ },
  { name: 'firefox', testMatch: /firefox\.spec/ },
  { name: 'sub-path', testMatch: /sub-path\.spec/ },
];

/** A test's page lives for seconds, so only its hottest code repays optimising, and the next page needs the rest again. */
const SHORT_LIVED = [
  '--invocation-count-for-maglev=4000',
  '--invocation-count-for-turbofan=30000',
  '--no-flush-bytecode',
];

const NOWHERE = join(tmpdir(), `spillway-no-store-${process.pid}`);

export default defineConfig({
  testDir: 'tests/e2e',
  projects: [...PROJECTS, { name: 'app', testIgnore: PROJECTS.map(({ testMatch }) => testMatch) }],
  forbidOnly: true,
  retries: 0,
  // Shared out by test, so that no long file is left to one worker at the end.
  fullyParallel: true,
  // A test often waits, so two cores take three workers to keep busy.
  workers: 3,
  reporter: 'list',
  // Guards against hangs only: speed is measured by `npm run bench`.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    launchOptions: {
      executablePath: findHeadlessShell() ?? launchOptions.executablePath,
      args: [...launchOptions.args, `--js-flags=${SHORT_LIVED.join(' ')}`],
    },
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
  },
  webServer: {
    command: 'node dist/spillway.js serve --port 0 --no-open',
    // An empty store and home, which nothing creates, in place of the user's own.
    env: { ...homeVariables(NOWHERE), SPILLWAY_HOME: NOWHERE },
    // The server picks a free port. Playwright takes its base URL from the variable that this group names.
    wait: { stdout: /(?<PLAYWRIGHT_TEST_BASE_URL>http:\/\/127\.0\.0\.1:\d+)\// },
  },
});
