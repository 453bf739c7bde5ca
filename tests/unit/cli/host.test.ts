import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, it } from 'vitest';
import { SCAN_PATH } from '@/lib/analysis/spend/view/served';
import { payloadsOf } from '@/lib/core/session/session-store';
import { openHome } from '@/lib/storage/node/home/home';
import { eventsPath, payloadPath, STORE_LIST } from '@/lib/storage/served-store';
import { ROOT } from '@/scripts/support/commands.js';
import { homeVariables } from '../../support/home-variables';
import { Agent, bigLog, openManager } from '../live/support';
import { expectFailure, pathOf, start, write } from './cli';

const HOST = ['host', '--address', '127.0.0.1', '--port'];
const SECRET = 'Mark the exams';

async function serve(...args: string[]) {
  const { child } = start(args, { ...homeVariables(pathOf('user')), SPILLWAY_HOME: pathOf('store') });
  const url = new URL((await once(createInterface(child.stdout), 'line'))[0]);
  async function ask(path: string, options = {}) {
    const [response] = await once(request(url.origin, { path, ...options }).end(), 'response');
    return { status: response.statusCode, body: await text(response) };
  }
  return { url, ask };
}

let room: Awaited<ReturnType<typeof serve>>;
let workbench: typeof room;
let privatePaths: string[];

beforeAll(async () => {
  write('out/index.html', 'Start page');
  write('out/404.html', 'Lost');
  write(`out${STORE_LIST}`, readFileSync(join(ROOT, 'public', STORE_LIST)));

  const store = await openHome(pathOf('store'));
  let id: string;
  const manager = await openManager({ store, onSession: (made) => (id = made) });
  const agent = new Agent(SECRET);
  await agent.call(manager, bigLog(SECRET));
  await agent.say(manager, 'Done.');
  await manager.close();
  const [payload] = payloadsOf((await store.read(id)).events);
  privatePaths = [eventsPath(id, 0), payloadPath(id, payload), payloadPath(id, payload, 0), SCAN_PATH];

  [room, workbench] = await Promise.all([serve(...HOST, '0'), serve('serve', '--no-open', '--port', '0')]);
});

it('serves the app under whatever name a student types', async () => {
  const headers = { host: 'teacher.local:7746' };
  expect(await room.ask('/', { headers })).toEqual({ status: 200, body: 'Start page' });
  expect((await workbench.ask('/', { headers })).status).toBe(403);
});

it('has none of the sessions that the workbench serves from the same store', async () => {
  expect((await workbench.ask(STORE_LIST)).body).toContain(SECRET);
  expect(JSON.parse((await room.ask(STORE_LIST)).body)).toBeNull();
  for (const path of privatePaths) {
    expect((await workbench.ask(path)).status, path).toBe(200);
    expect(await room.ask(path), path).toEqual({ status: 404, body: 'Lost' });
  }
});

it.each(['/open/', '/v1/models', '/../package.json', '/%2e%2e/store/format.json'])(
  'has nothing at %s',
  async (path) => expect(await room.ask(path)).toEqual({ status: 404, body: 'Lost' }),
);

it.each(['/guests/', '/v1/messages', '/v1/chat/completions'])('takes nothing in at %s', async (path) => {
  expect((await room.ask(path, { method: 'POST' })).status).toBe(405);
});

it('is not joined by a command that would serve files through it', async () => {
  await expectFailure(['serve', '--no-open', '--port', room.url.port], 1, 'in use by another program');
});

it("names a port that is in use, and an address that is not this computer's", async () => {
  await expectFailure([...HOST, room.url.port], 1, `port ${room.url.port}: it is in use`);
  await expectFailure(['host', '--address', 'wifi'], 1, `"wifi" is not one of this computer's IP addresses`);
});
