import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Leaves out the variables that `npm run` adds: they point at the checkout, and a user's shell has none. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(INIT_CWD|npm_(?!config_)|npm_config_local_)/.test(name)),
);

/** Gives a program's standard output, and throws if it fails. */
export const output = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

/** Makes a project in a new folder, with these packages. */
export function installIn(folder, ...packages) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  const quietly = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  output(folder, 'npm', 'install', ...quietly, ...packages);
}

/** Installs Spillway in a new project, and uses it there through the command that npm made. Gives its folder. */
export async function checkInstall(folder, ...packages) {
  installIn(folder, ...packages);
  const spillway = join(folder, 'node_modules', '.bin', 'spillway');

  // A wrong answer is a result too, so the exit status proves nothing.
  const { passed, answer } = JSON.parse(output(folder, spillway, 'run', 'incident', '--json'));
  assert.equal(passed, true, `The installed copy failed the incident. Its answer: ${answer}`);

  await checkServer(folder, spillway);
  return join(folder, 'node_modules', 'spillway');
}

async function checkServer(folder, spillway) {
  const server = spawn(spillway, ['--port', '0', '--no-open'], {
    cwd: folder,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(server, 'close');
  try {
    for await (const url of createInterface(server.stdout)) return await checkServed(url);
    assert.fail('The server did not start.');
  } finally {
    server.kill();
    await ended;
  }
}

async function checkServed(url) {
  async function get(path) {
    const response = await fetch(new URL(path, url));
    assert.equal(response.status, 200, `${path} is not served.`);
    return response.text();
  }
  for (const path of ['/', '/session/']) {
    const page = await get(path);
    assert.match(page, /<title>Spillway<\/title>/);
    const assets = [...page.matchAll(/(?:src|href)="(\/_next\/.+?)"/g)];
    assert.ok(assets.length > 0, `${path} names no scripts.`);
    for (const [, asset] of assets) await get(asset);
  }
  await get('/report-template.txt');
}
