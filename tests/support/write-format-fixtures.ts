// Saves what the built app stores, for later releases to open: npx tsx tests/support/write-format-fixtures.ts
// A fixture never changes, so only those that are missing are written.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { chromium } from '@playwright/test';
import { MemoryPayloadStore } from '../../lib/core/payload/memory-store';
import { anchorOf } from '../../lib/core/session/annotations';
import { FORMAT_VERSION } from '../../lib/core/session/events';
import { expiryByHand } from '../../lib/core/session/expiry';
import { Session } from '../../lib/core/session/session';
import { readSessionFile, writeSessionFile } from '../../lib/core/session/session-file';
import { boilerLog } from '../e2e/logs';
import { fileAt, open } from '../unit/import/open';
import { cli, startServer } from './built-app';
import { launchOptions } from './chromium';
import { dumpDatabases } from './database-dump';
import { startModelServer } from './model-servers/model-server';
import { writeHomeFixture, writeLiveFixture } from './write-home-fixtures';
import { storedSettings } from './write-settings-fixture';

const FIXTURES = join(import.meta.dirname, '../fixtures');
const TRANSCRIPT = join(FIXTURES, 'transcripts/claude-code/kettle.jsonl');

async function databases(path: string) {
  const server = await startServer('serve');
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(40_000);
    await page.goto(`${server.url}session/?scenario=failing-build&policy=spillway`);
    await page.locator('[data-stop=answered]').waitFor();
    await page.goto(`${server.url}settings/`, { waitUntil: 'networkidle' });
    for (const [tier, name, text] of [
      ['Memory files', 'AGENTS.md', 'Be brief.'],
      ['Knowledge base', 'valves.md', 'Valve 9 sticks below −5 °C.'],
    ]) {
      const group = page.getByRole('group', { name: tier, exact: true });
      await group.locator('input').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
      await group.getByRole('button', { name: `Edit ${name}` }).waitFor();
    }
    await page.getByRole('button', { name: 'New shared note' }).click();
    await page.getByRole('dialog').locator('.view-lines').click();
    await page.keyboard.insertText('Check valve 9.');
    await page.getByLabel('Name', { exact: true }).fill('plan');
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await page.getByRole('button', { name: 'Edit plan' }).waitFor();
    writeFileSync(path, gzipSync(JSON.stringify(await dumpDatabases(page))));
  } finally {
    await browser.close();
    await server.stop();
  }
}

async function imported(path: string) {
  const { events, contents } = await open(await fileAt(TRANSCRIPT));
  writeFileSync(path, await buffer(writeSessionFile(events, contents.store)));
}

async function interrupted(path: string) {
  const { session, contents } = await open(await fileAt(TRANSCRIPT));
  session.append({ type: 'interruption', thread: 'main', time: null });
  writeFileSync(path, await buffer(writeSessionFile(session.events, contents.store)));
}

/** A note on a step, and one on a block. */
async function noted(path: string) {
  const { session, events, contents } = await open(await fileAt(TRANSCRIPT));
  const notes = [
    {
      ...anchorOf(session, { thread: 'main', step: 2 }),
      id: 'on-step',
      text: 'It goes wrong here.',
      time: 1e12,
    },
    { ...anchorOf(session, { block: 1 }), id: 'on-block', text: 'Two\nlines, at −5 °C.', time: 1e12 },
  ];
  writeFileSync(path, await buffer(writeSessionFile(events, contents.store, notes)));
}

/** The browser's databases once it has opened that file. */
async function notedDatabases(path: string) {
  const server = await startServer('open', join(dirname(path), 'noted.spillway'));
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    await page.getByRole('button', { name: '2 notes' }).waitFor();
    writeFileSync(path, gzipSync(JSON.stringify(await dumpDatabases(page))));
  } finally {
    await browser.close();
    await server.stop();
  }
}

/** A question about a file, after which the user changed the budget and expired the handle. */
async function attachment(path: string) {
  const scratch = mkdtempSync(join(tmpdir(), 'spillway-'));
  writeFileSync(join(scratch, 'boiler.log'), boilerLog);
  await cli('run', '--task', 'What went wrong?', '--attach', join(scratch, 'boiler.log'), '--out', path);
  rmSync(scratch, { recursive: true });
  const store = new MemoryPayloadStore();
  const session = Session.from(await readSessionFile([readFileSync(path)], store));
  session.append({ type: 'budget', thread: 'main', time: null, budget: { tokens: 9000, source: 'user' } });
  session.append(expiryByHand(session, [...session.handles.keys()][0]));
  writeFileSync(path, await buffer(writeSessionFile(session.events, store)));
}

/** A run whose first response was ended by an error, and paid for. */
async function discarded(path: string) {
  const server = await startModelServer('openai-compatible', { model: 'gpt-4o', apiKey: '' });
  server.script = [
    { text: 'Half', calls: [], ending: 'error' },
    { text: 'Hello.', calls: [] },
  ];
  const model = ['--model', 'gpt-4o', '--base-url', server.connection.baseUrl];
  await cli('run', '--task', 'Say hello.', ...model, '--out', path).finally(() => server.close());
}

const WRITERS: Record<string, (path: string) => Promise<unknown>> = {
  'databases.json.gz': databases,
  'settings.json.gz': async (path) => writeFileSync(path, gzipSync(JSON.stringify(await storedSettings()))),
  'session.spillway': (path) => cli('run', 'failing-build', '--out', path),
  'sub-agents.spillway': (path) => cli('run', 'research', '--policy', 'sub-agents', '--out', path),
  'what-if.spillway': (path) => cli('replay', TRANSCRIPT, '--policy', 'spillway', '--out', path),
  'imported.spillway': imported,
  'interrupted.spillway': interrupted,
  'noted.spillway': noted,
  'noted-databases.json.gz': notedDatabases,
  'attachment.spillway': attachment,
  'discarded.spillway': discarded,
  'home.json.gz': writeHomeFixture,
  'live.spillway': writeLiveFixture,
};

const folder = join(FIXTURES, 'formats', String(FORMAT_VERSION));
mkdirSync(folder, { recursive: true });
for (const [name, write] of Object.entries(WRITERS)) {
  if (!existsSync(join(folder, name))) await write(join(folder, name));
}
