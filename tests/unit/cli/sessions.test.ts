import { once } from 'node:events';
import { appendFileSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { filesHolding, filesIn, record } from '../storage/home/recording';
import { newHome } from '../storage/home/support';
import { expectFailure, json, pathOf, spillway, start, write } from './cli';

let store;
beforeEach(async () => {
  store = await newHome();
  vi.stubEnv('SPILLWAY_HOME', store.folder);
});

const logOf = (id) => join(store.folder, 'sessions', id, 'log.jsonl');
const idsOf = async (...args) => (await json(['sessions', ...args])).map(({ id }) => id);

function makeIdle(id, days) {
  const time = new Date(Date.now() - days * 86_400_000);
  utimesSync(logOf(id), time, time);
}

it('lists nothing in an empty store', async () => {
  expect(await json(['sessions'])).toEqual([]);
  expect((await spillway(['sessions'])).stdout).toContain(`Nothing has been recorded in ${store.folder}`);
});

it('lists sessions, marks those that are running or held out, and reports one that is damaged', async () => {
  const { id, manager } = await record(store, 'zebra', { isLeftOpen: true });
  const [listed] = await json(['sessions']);
  expect(listed).toEqual({
    id,
    title: 'Find out about zebra.',
    agent: 'claude',
    policy: 'live',
    startedAt: new Date((await store.read(id)).events[0].time).toISOString(),
    steps: 2,
    costUsd: 0.000084,
    bytes: expect.any(Number),
  });
  const heldOut = await record(store, 'yak', { holdout: 1 });
  const damaged = await record(store, 'vole');
  appendFileSync(logOf(damaged.id), 'rubbish\n');
  const { stdout, stderr, status } = await spillway(['sessions']);
  expect(stdout).toMatch(new RegExp(`${id} +running +claude +live +2 .* Find out about zebra`));
  expect(stdout).toMatch(new RegExp(`${heldOut.id} .* ago +claude +none \\(held out\\)`));
  expect([status, stderr]).toEqual([0, expect.stringContaining(`Session ${damaged.id} is damaged`)]);
  await manager.close();
});

it('deletes nothing if one id is unknown or running', async () => {
  const [ended, running] = [await record(store, 'zebra'), await record(store, 'yak', { isLeftOpen: true })];
  await expectFailure(['sessions', '--delete', ended.id, '../x'], 1, 'There is no session "../x"');
  await expectFailure(['sessions', '--delete', ended.id, running.id], 1, `${running.id} is still running`);
  expect(await idsOf('--delete', ended.id, ended.id)).toEqual([ended.id]);
  expect([await idsOf(), filesHolding(store.folder, 'zebra')]).toEqual([[running.id], []]);
  await running.manager.close();
});

it('only lists by age, until it is told to delete', async () => {
  const [old, recent] = [await record(store, 'zebra'), await record(store, 'yak')];
  const running = await record(store, 'vole', { isLeftOpen: true });
  makeIdle(old.id, 31);
  makeIdle(running.id, 31);
  makeIdle(recent.id, 29);
  expect((await idsOf('--older-than', '30')).sort()).toEqual([old.id, running.id].sort());
  expect(await idsOf()).toHaveLength(3);
  const { stdout, stderr, status } = await spillway(['sessions', '--delete', '--older-than', '30']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('Deleted 1 session, and freed')]);
  expect(stderr).toContain(`${running.id} is still running`);
  expect((await idsOf()).sort()).toEqual([recent.id, running.id].sort());
  await running.manager.close();
});

it.each([
  [['--delete'], '--delete needs ids'],
  [['--delete', 'a', '--older-than', '1'], 'not both'],
  [['--older-than', '-1'], 'Give a number of days'],
  [['--delete', '--older-than', ''], 'Give a number of days'],
])('refuses %j', (args, cause) => expectFailure(['sessions', ...args], 2, cause));

it('takes an id as a transcript, and leaves the store as it was', async () => {
  const { id, agent } = await record(store, 'zebra');
  const [files, log] = [filesIn(store.folder), readFileSync(logOf(id))];
  expect(await json(['inspect', id])).toMatchObject({
    origin: { type: 'live', agent: 'claude', via: 'gateway' },
    modelCalls: 2,
    threads: [{ id: 'main', steps: 2 }],
  });
  expect((await spillway(['inspect', id])).stdout).toMatch(/Agent +claude\n +Recorded by +the gateway/);
  expect(await json(['window', id, '--step', '2'])).toEqual(JSON.parse(agent.sent[1]));
  expect(await json(['trace', id, 'request 900 took'])).toMatchObject([{ fromStep: 2, state: 'reachable' }]);
  expect(await json(['replay', id, '--policy', 'none', '--out', 'what-if.spillway'])).toMatchObject({
    replayed: { offloads: 0 },
  });
  const resume = [
    'run',
    '--resume',
    id,
    '--model',
    'built-in',
    '--task',
    'Why?',
    '--out',
    'resumed.spillway',
  ];
  expect(await json(resume)).toMatchObject({ stop: 'unanswered' });
  expect((await json(['inspect', 'resumed.spillway'])).modelCalls).toBeGreaterThan(2);
  expect([filesIn(store.folder), readFileSync(logOf(id))]).toEqual([files, log]);
});

it('prefers a file of that name, and says where it looked for an unknown id', async () => {
  const { id } = await record(store, 'zebra');
  write(
    id,
    JSON.stringify([
      { role: 'user', content: 'Hi.' },
      { role: 'assistant', content: 'Hello.' },
    ]),
  );
  expect(await json(['inspect', pathOf(id)])).toEqual(await json(['inspect', id]));
  await expectFailure(['inspect', '0123456789ab'], 1, `no such session in ${store.folder}`);
  await expectFailure(['inspect', 'typo'], 1, 'Cannot read typo');
});

it("opens an id at its session's page", async () => {
  const { id } = await record(store, 'zebra');
  await expectFailure(['open', id, '--thread', 'none', '--port', '0', '--no-open'], 1, 'There is no thread');
  write('out/index.html', 'Start page');
  const { child, ended } = start(['open', id, '--thread', 'main', '--port', '0', '--no-open']);
  const { pathname, search } = new URL(String(await once(child.stdout, 'data')));
  expect(pathname + search).toBe(`/session/?live=${id}&thread=main`);
  child.kill();
  await ended;
});
