// The built app in Chromium, for tests and benchmarks that run a real model in it.
import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, expect as baseExpect, type Page } from '@playwright/test';
import { readSessionFile } from '@/lib/core/session/session-file';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { Session } from '@/lib/core/session/session';
import { findHeadlessShell } from '../../scripts/support/chromium.js';
import { drop, openStart } from '../support/browser-actions';
import { startServer } from '../support/built-app';
import { CLASSROOM, launchOptions } from '../support/chromium';
import { homeVariables } from '../support/home-variables';
import { newContents } from '../unit/payload/contents';
import { ggufOf, labelOf, type ModelFile } from './model-files';

/** It only guards against hangs: a model is slow on a busy machine. */
const LIMIT_MS = 600_000;

/** For locators. */
export const expectPage = baseExpect.configure({ timeout: LIMIT_MS });

export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** The profile is on disk, since a private window has too little room for a model. */
export async function openApp({ overPlainHttp = false, flags = [] as string[] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'spillway-models-'));
  const home = join(folder, 'home');
  const command = overPlainHttp ? ['host', '--address', '127.0.0.1'] : ['serve'];
  const server = await startServer(...command, { ...homeVariables(home), SPILLWAY_HOME: home });
  const origin = overPlainHttp ? server.origin.replace('127.0.0.1', CLASSROOM) : server.origin;
  const context = await chromium.launchPersistentContext(join(folder, 'profile'), {
    args: [...launchOptions.args, ...flags],
    executablePath: findHeadlessShell() ?? launchOptions.executablePath,
    baseURL: origin,
    viewport: { width: 1440, height: 900 },
  });
  context.setDefaultTimeout(60_000);
  /** Page errors, console errors and requests to another origin. */
  const faults: string[] = [];
  context.on('weberror', (event) => faults.push(String(event.error())));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('request', (request) => {
    if (!request.url().startsWith('data:') && new URL(request.url()).origin !== origin)
      faults.push(`Request to ${request.url()}`);
  });
  async function close() {
    await context.close();
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  return { page: context.pages()[0], folder, faults, close };
}

/** Adds a file in a section of Settings, as a user would. */
async function addFileInSettings(page: Page, path: string, section = 'Models in this browser') {
  await page.goto('/settings/', { waitUntil: 'networkidle' });
  await region(page, section).locator('input[type=file]').setInputFiles(path);
  await expectPage(region(page, section)).toContainText('now in this browser');
}

/** Gives the model's name in the pickers. */
export async function addModel(page: Page, model: ModelFile, section?: string) {
  await addFileInSettings(page, await ggufOf(model), section);
  return labelOf(model);
}

/** Starts a run from the start page, about a file or as a chat. */
export async function ask(page: Page, model: string, question: string, path?: string) {
  await openStart(page);
  if (path) await drop(page, path);
  else await page.getByRole('button', { name: 'Start a chat' }).click();
  await page.getByLabel('Question', { exact: true }).fill(question);
  await page.getByRole('combobox', { name: 'Model', exact: true }).selectOption({ label: model });
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
}

/** Waits for the open run to end, and gives the reason. */
export async function stopOf(page: Page) {
  const status = region(page, 'Figures').locator('[data-stop]');
  await expectPage(status).toBeAttached();
  return status.getAttribute('data-stop');
}

/** The open session, by way of its exported file. */
export async function exportedSession(page: Page) {
  await page.getByRole('button', { name: 'Export' }).click();
  const saving = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: /^Session file/ }).click();
  const store = new MemoryPayloadStore();
  const events = await readSessionFile(createReadStream(await (await saving).path()), store);
  return { session: Session.from(events), contents: newContents(store) };
}
