import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { chromium, type BrowserContext } from '@playwright/test';
import { build } from 'esbuild';
import sirv from 'sirv';
import { launchOptions } from '../../support/chromium';

const SAMPLE_MS = 50;

/** A bare page, so that its process holds little but the workers. */
const PAGE = `<input type="file"><script type="module">
  import { wrap } from './comlink.js';
  globalThis.startWorker = () => wrap(new Worker('tasks.js', { type: 'module' }));
</script>`;

export async function serveTasks(folder: string) {
  const outdir = join(folder, 'site');
  await build({
    entryPoints: { tasks: join(import.meta.dirname, 'tasks.worker.ts'), comlink: 'comlink' },
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir,
    logLevel: 'error',
  });
  writeFileSync(join(outdir, 'index.html'), PAGE);
  const server = createServer(sirv(outdir)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, stop: () => server.close() };
}

/** Peak resident megabytes while `work` runs: of the process that holds the workers, and of the whole browser. */
async function withPeakMemory(context: BrowserContext, work: () => Promise<object>) {
  const devTools = await context.browser().newBrowserCDPSession();
  const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
  const peaks = new Map(processInfo.map(({ id }) => [id, 0]));
  let isDone = false;
  const working = work().finally(() => (isDone = true));
  working.catch(() => undefined);
  while (!isDone) {
    const { stdout } = await promisify(execFile)('ps', ['-o', 'pid=,rss=', '-p', [...peaks.keys()].join()]);
    for (const [, pid, kibibytes] of stdout.matchAll(/(\d+) +(\d+)/g))
      peaks.set(+pid, Math.max(peaks.get(+pid), +kibibytes * 0.001024));
    await setTimeout(SAMPLE_MS);
  }
  const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => peaks.get(id));
  const browserMegabytes = [...peaks.values()].reduce((total, peak) => total + peak);
  return { ...(await working), megabytes: Math.max(...renderers), browserMegabytes };
}

/** Runs `work` in Chromium, with a new profile on disk. */
export async function inNewProfile(folder: string, url: string, work) {
  const profile = mkdtempSync(join(folder, 'profile-'));
  const context = await chromium.launchPersistentContext(profile, launchOptions);
  try {
    const [page] = context.pages();
    await page.goto(url);
    return await work({
      page,
      withPeakMemory: (measured) => withPeakMemory(context, measured),
      /** In a new worker. */
      call: (task: string, ...args: unknown[]) =>
        page.evaluate(`startWorker().${task}(...${JSON.stringify(args)})`),
      async callOnFile(task: string, path: string, ...args: unknown[]) {
        await page.setInputFiles('input', path);
        return page.evaluate(
          `startWorker().${task}(document.querySelector('input').files[0], ...${JSON.stringify(args)})`,
        );
      },
    });
  } finally {
    await context.close();
    rmSync(profile, { recursive: true });
  }
}
