import { once } from 'node:events';
import { appendFileSync, chmodSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { servedFilesPath } from '@/lib/import/input-file';
import { expectFailure, pathOf, start, write } from './cli';
import { chatRuns, claudeCode } from './transcripts';

write('out/index.html', 'Start page');
write('out/session/index.html', 'Session page');
write('out/404.html', 'Lost');
write('out/_next/static/engine.wasm', '');

const firstLine = async (input) => (await once(createInterface({ input }), 'line'))[0];

async function serve(args: string[], env = {}) {
  const { child, ended } = start(args, env);
  const url = new URL(await firstLine(child.stdout));
  // Not `fetch`, which tidies paths and will not set the Host header.
  async function get(path: string, options = {}) {
    const [response] = await once(request(url.origin, { path, ...options }).end(), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { child, ended, url, get };
}

async function open(...args: string[]) {
  const server = await serve([
    'open',
    ...args,
    '--no-open',
    ...(args.includes('--port') ? [] : ['--port', '0']),
  ]);
  const root = servedFilesPath(server.url.searchParams.get('open'));
  return { ...server, root, list: async () => JSON.parse((await server.get(root)).body) };
}

describe('serve', () => {
  let server;
  beforeAll(async () => void (server = await serve(['--port', '0', '--no-open'])));

  it('is the default command, listens on loopback, and prints its URL', async () => {
    expect(server.url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(await server.get('/')).toMatchObject({
      body: 'Start page',
      headers: { 'cache-control': 'no-cache' },
    });
    expect(await server.get('/session/?id=1')).toMatchObject({ status: 200, body: 'Session page' });
    expect((await server.get('/_next/static/engine.wasm')).headers).toMatchObject({
      'content-type': 'application/wasm',
      'cache-control': expect.stringContaining('immutable'),
    });
  });

  it.each(['/absent/', '/../package.json', '/%2e%2e/package.json', '/%', '/%00'])(
    'has nothing at %s',
    async (path) => {
      expect(await server.get(path)).toMatchObject({ status: 404, body: 'Lost' });
    },
  );

  it.each([
    ['localhost:8000', 200],
    ['other.test', 403],
    ['localhost.other.test', 403],
  ])('answers the Host header %s with %i', async (host, status) => {
    expect((await server.get('/', { headers: { host } })).status).toBe(status);
  });

  it('takes nothing in', async () => {
    expect((await server.get('/', { method: 'POST' })).status).toBe(405);
  });

  it('names a port that was asked for and is in use', async () => {
    await expectFailure(['serve', '--port', server.url.port], 1, `port ${server.url.port}: it is in use`);
  });

  it('says how to build the app if it is not there', async () => {
    renameSync(pathOf('out'), pathOf('away'));
    onTestFinished(() => renameSync(pathOf('away'), pathOf('out')));
    await expectFailure(['serve', '--port', '0'], 1, 'npm run build');
  });

  it.skipIf(process.platform !== 'linux')('starts a browser on its URL', async () => {
    chmodSync(pathOf(write('bin/xdg-open', '#!/bin/sh\necho "$1" > opened')), 0o755);
    const { url } = await serve(['--port', '0'], { PATH: pathOf('bin') });
    await vi.waitFor(() => expect(readFileSync(pathOf('opened'), 'utf8').trim()).toBe(url.href), 60_000);
  });
});

describe('open', () => {
  const RUNS = chatRuns('First?', 'Second?');
  const runs = write('runs.jsonl', RUNS);

  it('serves the named file behind a token, and nothing else', async () => {
    const { url, root, get, list } = await open(runs, '--run', '2');
    expect(url.pathname + url.search).toMatch(/^\/session\/\?open=[\w-]{32}$/);
    expect(await list()).toEqual({
      watch: false,
      run: 2,
      files: [{ name: runs, number: 0, version: expect.any(String), size: Buffer.byteLength(RUNS) }],
    });
    expect(await get(`${root}0`)).toMatchObject({ body: RUNS, headers: { 'cache-control': 'no-store' } });
    for (const path of [
      '/open/',
      '/open/wrong/',
      '/open/wrong/0',
      `${root}1`,
      `${root}${runs}`,
      `/${runs}`,
    ]) {
      expect((await get(path)).status).toBe(404);
    }
    expect((await get(`${root}0`, { headers: { host: 'other.test' } })).status).toBe(403);
  });

  it("brings along a Claude Code session's own files, and no other session's", async () => {
    write('project/s1/subagents/agent-a1.jsonl', claudeCode('s1', 'a1'));
    write('project/s1/tool-results/out.txt', 'Saved output');
    write('project/agent-a2.jsonl', claudeCode('s1', 'a2'));
    write('project/agent-b1.jsonl', claudeCode('s2', 'b1'));
    write('project/s2.jsonl', claudeCode('s2'));
    const { files } = await (await open(write('project/s1.jsonl', claudeCode('s1')))).list();
    expect(files.map(({ name }) => name)).toEqual([
      's1.jsonl',
      's1/subagents/agent-a1.jsonl',
      's1/tool-results/out.txt',
      'agent-a2.jsonl',
    ]);
  });

  it('with --watch, follows a file from empty, and the sub-agents that it starts', async () => {
    const { root, get, list } = await open(write('live/s3.jsonl', ''), '--watch');
    const before = await list();
    expect(await list()).toEqual({ ...before, watch: true });

    appendFileSync(pathOf('live/s3.jsonl'), claudeCode('s3'));
    write('live/s3/subagents/agent-c1.jsonl', claudeCode('s3', 'c1'));
    const { files } = await list();
    expect(files[0].version).not.toBe(before.files[0].version);
    expect((await get(`${root}0`)).body).toBe(claudeCode('s3'));
    expect((await get(`${root}1`)).body).toBe(claudeCode('s3', 'c1'));
  });

  it('with --watch, serves a range of bytes, and says why a file cannot be read', async () => {
    const { root, get, list } = await open(write('ranges/s4.jsonl', '0123456789'), '--watch');
    const ranges = ['from=7', 'from=2&to=5', 'from=0&to=0', 'from=99'];
    const bodies = await Promise.all(ranges.map(async (range) => (await get(`${root}0?${range}`)).body));
    expect(bodies).toEqual(['789', '234', '', '']);
    expect((await get(`${root}0?from=-1`)).status).toBe(404);

    rmSync(pathOf('ranges/s4.jsonl'));
    expect(await list()).toMatchObject({
      files: [{ size: 10 }],
      fault: expect.stringContaining('no such file'),
    });
    expect(await get(`${root}0`)).toMatchObject({
      status: 500,
      body: expect.stringContaining('no such file'),
    });
  });

  it('with --watch, keeps the number of a file when another comes before it', async () => {
    write('day/b.jsonl', claudeCode('b'));
    const { root, get, list } = await open('day', '--watch');
    write('day/a.jsonl', claudeCode('a'));
    expect((await list()).files).toMatchObject([
      { name: 'day/a.jsonl', number: 1 },
      { name: 'day/b.jsonl', number: 0 },
    ]);
    expect((await get(`${root}0`)).body).toBe(claudeCode('b'));
  });

  it.each([
    [['open', 'package.json', '--port', '0', '--no-open'], 1, 'The known formats are'],
    [['open', 'absent.jsonl', '--watch', '--port', '0', '--no-open'], 1, 'Cannot read absent.jsonl'],
  ])('refuses %j without serving', expectFailure);
});

describe('a port that is in use', () => {
  const file = write('one.jsonl', claudeCode('one'));

  it('by Spillway shows the files of `open`, for as long as that runs', async () => {
    const host = await serve(['--port', '0', '--no-open']);
    const guest = await open(file, '--port', host.url.port);
    expect(guest.url.origin).toBe(host.url.origin);
    expect((await host.get(`${guest.root}0`)).body).toBe(claudeCode('one'));
    expect((await host.get(`${guest.root}0`, { headers: { host: 'other.test' } })).status).toBe(403);

    guest.child.kill();
    await expect.poll(async () => (await host.get(guest.root)).status, { timeout: 60_000 }).toBe(404);
    expect((await host.get('/')).body).toBe('Start page');
  });

  it('passes to a later `open` when the first stops', async () => {
    const first = await open(file);
    const later = await Promise.all([1, 2].map(() => open(file, '--port', first.url.port)));
    first.child.kill();
    await first.ended;
    for (const { get, root } of later) {
      await expect
        .poll(async () => (await get(`${root}0`)).body, { timeout: 60_000 })
        .toBe(claudeCode('one'));
    }
  });

  it('by another program is refused, and that program is told nothing of the files', async () => {
    const seen = [];
    const other = createServer(({ url, headers }, response) => {
      seen.push(JSON.stringify([url, headers]));
      response.writeHead(200, { 'spillway-proof': 'a guess' }).end('Hello');
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void other.close());
    await once(other, 'listening');
    const port = String(other.address().port);
    for (const command of [['serve'], ['open', file]]) {
      await expectFailure(
        [...command, '--port', port, '--no-open'],
        1,
        `port ${port}: it is in use by another program`,
      );
    }
    expect(seen).toHaveLength(2);
    expect(seen.join()).not.toMatch(/\/open\/|one\.jsonl/);
  });

  it('takes no offer from a request that cannot name a private file', async () => {
    const { get } = await serve(['--port', '0', '--no-open']);
    for (const headers of [{}, { 'spillway-offer': encodeURIComponent(pathOf('package.json')) }]) {
      expect((await get('/guests/', { method: 'POST', headers })).status).toBe(403);
    }
  });
});
