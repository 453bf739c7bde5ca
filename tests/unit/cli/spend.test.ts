import {
  appendFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { writeAgentHome } from '@/tests/support/spend/agent-home';
import { jsonl } from '../import/open';
import { listing, step } from '../spend/summaries';
import { filesHolding, record } from '../storage/home/recording';
import { newHome } from '../storage/home/support';
import { expectFailure, finish, json, pathOf, spillway, start, write } from './cli';
import { claudeCode } from './transcripts';

let store;
beforeEach(async () => {
  store = await newHome();
  vi.stubEnv('SPILLWAY_HOME', store.folder);
});

async function spendWith(env, ...args) {
  const { stdout, stderr, status } = await finish(start(['spend', '--json', ...args], env));
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

it("reads the agents' usual folders and the store, and takes a session's id", async () => {
  const written = writeAgentHome(pathOf('ada'), 14, { steps: 4 });
  const { id } = await record(store, 'zebra', { lines: 5 });
  const unset = Object.keys(process.env).filter((name) =>
    /^(CLAUDE|XDG|PI|GEMINI|OPENHANDS|CLINE|COPILOT|QWEN|APPDATA)/.test(name),
  );
  const env = {
    ...Object.fromEntries(unset.map((name) => [name, ''])),
    HOME: pathOf('ada'),
    USERPROFILE: pathOf('ada'),
  };
  const [all, one] = await Promise.all([
    spendWith({ ...env, CODEX_HOME: '' }, '--by', 'policy'),
    json(['spend', id]),
  ]);
  expect(all.skipped).toEqual([]);
  expect(all.rows).toMatchObject([
    { key: 'none', sessions: 14, modelCalls: written.modelCalls, inputTokens: written.inputTokens },
    { key: 'live', ...one.totals },
  ]);
  expect(one.totals.costUsd).toBeCloseTo((await json(['sessions']))[0].costUsd, 6);

  await json(['sessions', '--delete', id]);
  expect(filesHolding(store.folder, 'zebra')).toEqual([]);
});

it("takes days in the user's time zone, and includes both ends of a range", async () => {
  // The last call is at 15:00:05 UTC, which is just after midnight in Tokyo.
  const path = write('days/a.jsonl', jsonl(listing('a', { pauseSeconds: 3 * 3600 })));
  const daysIn = async (TZ, ...args) =>
    (await spendWith({ TZ }, path, ...args)).rows.map((row) => [row.key, row.modelCalls]);
  expect(
    await Promise.all([daysIn('UTC'), daysIn('Asia/Tokyo', '--since', '20260202', '--until', '2026-02-02')]),
  ).toEqual([[['2026-02-01', 3]], [['2026-02-02', 1]]]);
});

it('keeps summaries in a private cache, which follows changes and survives damage', async () => {
  const path = pathOf(write('cached/a.jsonl', jsonl(listing())));
  write('cached/b.jsonl', jsonl(listing('b')));
  const calls = async () => (await json(['spend', 'cached'])).totals.modelCalls;
  expect(await Promise.all([calls(), calls()])).toEqual([6, 6]);
  const cache = join(store.folder, 'spend', readdirSync(join(store.folder, 'spend'))[0]);
  const before = statSync(cache);
  expect([before.mode & 0o077, await calls(), statSync(cache).ino]).toEqual([0, 6, before.ino]);

  appendFileSync(path, jsonl([step('a4', 99, [0, 5])]));
  rmSync(pathOf('cached/b.jsonl'));
  expect(await calls()).toBe(4);
  writeFileSync(cache, readFileSync(cache, 'utf8').replaceAll('"id":"a4', '"id":"a3req_a3:12020","x":"'));
  expect(await calls()).toBe(4);
});

it('follows links once, names what it skipped, and works where the cache cannot be written', async () => {
  write('links/project/a.jsonl', jsonl(listing()));
  symlinkSync('..', pathOf('links/project/up'));
  symlinkSync('self', pathOf('links/self'));
  symlinkSync('gone', pathOf('links/dangling'));
  const { stdout, stderr, status } = await finish(
    start(['spend', 'links'], { SPILLWAY_HOME: pathOf('package.json/x'), TZ: 'UTC' }),
  );
  expect(status).toBe(0);
  expect(stdout).toContain('$0.052 at list prices: 3 model calls in 1 session, on 2026-02-01');
  expect(stderr).toMatch(/dangling: .*no such file.*\n.*self: .*links lead in a circle/);
});

it("brings a named transcript's sub-agents, and reads standard input", async () => {
  write('named/s1/subagents/agent-a.jsonl', claudeCode('s1', 'a'));
  const { totals } = await json(['spend', write('named/s1.jsonl', claudeCode('s1')), '-'], jsonl(listing()));
  expect(totals).toMatchObject({ sessions: 2, modelCalls: 5 });
});

it('refuses a path or a date that does not exist, and says when there is nothing to count', async () => {
  write('foreign/notes.txt', 'Buy milk.');
  const [{ stdout }] = await Promise.all([
    spillway(['spend', 'foreign']),
    expectFailure(['spend', 'no/such'], 1, 'Cannot read no/such: there is no such file'),
    expectFailure(['spend', '--since', '2026-02-30'], 2, 'such as 2026-03-01'),
  ]);
  expect(stdout).toBe('No model calls were found.\n');
});
