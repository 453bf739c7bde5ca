import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { buildCli } from '@/scripts/support/build-cli.js';
import { ROOT } from '@/scripts/support/commands.js';
import { cleanUps } from '../../support/clean-ups';
import { needsNoProcess, runInProcess } from './in-process';

// Under node_modules, so that the bundle finds its packages. It is laid out as the project is.
const folder = join(ROOT, 'node_modules', '.cache', `spillway-cli-${randomUUID()}`);
const children = [];

await buildCli(folder);
const bundle = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))] as const);
rmSync(folder, { recursive: true });

/** Each test file starts with a folder that holds nothing but the bundle. */
function ensureFolder() {
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  write('package.json', '{"type":"module"}');
  for (const [name, bytes] of bundle) write(join('dist', name), bytes);
  cleanUps.push(async () => {
    await Promise.all(children.splice(0).map(({ child, ended }) => (child.kill(), ended)));
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

/** Commands run in this folder, so they take the same relative names. */
export const pathOf = (name: string) => join(ensureFolder(), name);

export function write(name: string, content: string | Uint8Array) {
  mkdirSync(dirname(pathOf(name)), { recursive: true });
  writeFileSync(pathOf(name), content);
  return name;
}

/** Starts the real bundle as a child process. */
export function start(args: string[], env = {}) {
  const child = spawn(process.execPath, [pathOf('dist/spillway.js'), ...args], {
    cwd: folder,
    env: { ...process.env, ...env },
  });
  const ended = once(child, 'close').then(([status]) => status);
  children.push({ child, ended });
  return { child, ended };
}

export async function finish({ child, ended }) {
  const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
  return { stdout, stderr, status };
}

export function spillway(args: string[], input?: string | Uint8Array) {
  if (needsNoProcess(args)) return runInProcess(ensureFolder(), args);
  const started = start(args);
  started.child.stdin.end(input);
  return finish(started);
}

/** The one JSON value of a command that must succeed. */
export async function json(args: string[], input?: string | Uint8Array) {
  const { stdout, stderr, status } = await spillway([...args, '--json'], input);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

export async function expectFailure(args: string[], status: number, cause: string) {
  const result = await spillway(args);
  expect(result).toEqual({ status, stdout: '', stderr: expect.stringContaining(cause) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
}
