import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { resolvePolicy } from '@/lib/agent/presets';
import { MemoryPayloadStore } from '@/lib/core/payload/memory-store';
import { placeAnnotations } from '@/lib/core/session/annotations';
import { eventSchema, FORMAT_VERSION } from '@/lib/core/session/events';
import { priceTableSchema } from '@/lib/core/session/price-schema';
import { Session } from '@/lib/core/session/session';
import { readSessionFile } from '@/lib/core/session/session-file';
import { payloadsOf } from '@/lib/core/session/session-store';
import { BrowserAnnotations } from '@/lib/storage/browser/annotations';
import { browserMemory } from '@/lib/storage/browser/memory';
import { browserStorage } from '@/lib/storage/browser/storage';
import { restoreDatabases } from '../../support/database-dump';
import { filesInTar } from '../../support/tar';
import { freshBrowser } from './fake-browser';
import { isIntact } from './sample-session';

const FORMATS = join(import.meta.dirname, '../../fixtures/formats');

async function expectWhole(events, store) {
  expect(Session.from(events).stop.reason).toBe('answered');
  expect(payloadsOf(events).length).toBeGreaterThan(0);
  for (const id of payloadsOf(events)) expect(await isIntact(store, id)).toBe(true);
}

const unzipped = (path: string) => gunzipSync(readFileSync(join(FORMATS, path)));

/** The log as it was written, read with none of Spillway's code. */
async function logOf(path: string) {
  const files = await filesInTar(unzipped(path));
  return String(files['events.jsonl'])
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

it('has a fixture of the current format for each kind of event and each origin', async () => {
  const logs = readdirSync(join(FORMATS, String(FORMAT_VERSION)))
    .filter((name) => name.endsWith('.spillway'))
    .map((name) => logOf(`${FORMAT_VERSION}/${name}`));
  const events = (await Promise.all(logs)).flat();
  const typesOf = ({ options }) => new Set(options.map(({ shape }) => shape.type.value));
  expect(new Set(events.map(({ type }) => type))).toEqual(typesOf(eventSchema));
  const origins = events.flatMap(({ origin }) => origin?.type ?? []);
  expect(new Set(origins)).toEqual(typesOf(eventSchema.options[0].shape['origin']));
});

it.each([
  ['session', 1],
  ['sub-agents', 7],
  ['attachment', 1],
  ['imported', 1],
  ['what-if', 1],
  ['discarded', 1],
  ['live', 1],
  ['interrupted', 1],
])('opens %s.spillway of version 1, and drops no field', async (name, threads) => {
  const [path, store] = [`1/${name}.spillway`, new MemoryPayloadStore()];
  const events = await readSessionFile([readFileSync(join(FORMATS, path))], store);
  expect(events).toMatchObject(await logOf(path));
  expect(Session.from(events).threads.size).toBe(threads);
  for (const id of payloadsOf(events)) expect(await isIntact(store, id)).toBe(true);
});

it('opens the notes of version 1 on their step and block, from a file and from the browser', async () => {
  const { notes } = JSON.parse(String((await filesInTar(unzipped('1/noted.spillway')))['manifest.json']));
  expect(notes).toHaveLength(2);
  let read;
  const file = [readFileSync(join(FORMATS, '1/noted.spillway'))];
  const events = await readSessionFile(file, new MemoryPayloadStore(), {
    onAnnotations: (all) => (read = all),
  });
  expect(placeAnnotations(Session.from(events), read)).toEqual(expect.arrayContaining(notes));

  freshBrowser();
  await restoreDatabases(JSON.parse(String(unzipped('1/noted-databases.json.gz'))));
  const [{ id }] = await browserStorage().list();
  expect(await new BrowserAnnotations().list(id)).toEqual(expect.arrayContaining(notes));
});

it('opens the databases of version 1 whole, even after a sweep', async () => {
  freshBrowser();
  await restoreDatabases(JSON.parse(String(unzipped('1/databases.json.gz'))));
  const storage = browserStorage();
  await storage.sweep();
  const sessions = await storage.list();
  expect(sessions).toHaveLength(1);
  await expectWhole(await storage.load(sessions[0].id), storage.payloads('test'));

  const { files, knowledge, shared } = browserMemory();
  expect(await files.list()).toEqual([{ name: 'AGENTS.md', text: 'Be brief.', version: 1 }]);
  expect((await knowledge.read('valves.md')).text).toBe('Valve 9 sticks below −5 °C.');
  expect((await shared.read('plan')).text).toBe('Check valve 9.');
});

it('reads the settings of version 1', async () => {
  const stored = JSON.parse(String(unzipped('1/settings.json.gz')));
  vi.stubGlobal('window', { addEventListener() {} });
  vi.stubGlobal('localStorage', { getItem: (key: string) => stored[key] ?? null });
  onTestFinished(() => void vi.unstubAllGlobals());
  // The stores read as they load.
  vi.resetModules();
  const { agentFor, useAgentSettings } = await import('@/lib/state/agent-settings');
  const { findLesson, useLessonProgress, useLoadedLessons } = await import('@/lib/state/lesson-library');
  const { knownRuns } = await import('@/lib/state/matrix-store');
  const { useSavedPolicies } = await import('@/lib/state/policy-library');

  const { prices, ...agent } = agentFor('m1');
  expect(agent).toMatchObject({
    connection: { baseUrl: 'http://localhost:8080/v1', model: 'local', apiKey: 'not-a-key' },
    embeddings: { model: 'embedder' },
    servers: [{ url: 'http://localhost:3001/mcp' }],
    caps: { tokens: 50_000, costUsd: 2 },
  });
  expect(useAgentSettings.getState().allowedTools).toMatchObject([{ tool: 'echo' }]);
  expect(priceTableSchema.parse(prices).prices).toHaveLength(1);
  expect(useSavedPolicies.getState().policies.map((policy) => resolvePolicy(policy).name)).toEqual(['Mine']);
  const [{ key, title }] = useLoadedLessons.getState().lessons;
  expect((await findLesson(key, '')).lesson.title).toBe(title);
  expect(useLessonProgress.getState().byLesson.budget).toMatchObject({ answers: { 0: { guesses: [1] } } });
  const choice = { scenarios: ['incident'], policies: ['spillway'], seeds: 1 };
  expect(knownRuns(choice, 'm1')).toMatchObject([{ detail: 'No answer.' }]);
});
