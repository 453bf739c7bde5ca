import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

export const CLI = join(import.meta.dirname, '../../dist/spillway.js');

/** The standard output of a command of the built CLI. */
export async function cli(...args: string[]) {
  return (await promisify(execFile)(process.execPath, [CLI, ...args], { maxBuffer: 1e8 })).stdout;
}

/** Starts `serve`, `open` or `host` on a free port. The last argument may hold variables for its environment. */
export async function startServer(...given: (string | NodeJS.ProcessEnv)[]) {
  const args = given.filter((each) => typeof each === 'string');
  const env = { ...process.env, ...given.find((each) => typeof each !== 'string') };
  const port = args.includes('--port') ? [] : ['--port', '0'];
  const noOpen = args[0] === 'host' ? [] : ['--no-open'];
  const child = spawn(process.execPath, [CLI, ...args, ...port, ...noOpen], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const ended = once(child, 'close');
  for await (const url of createInterface(child.stdout)) {
    return { url, origin: new URL(url).origin, stop: () => (child.kill(), ended) };
  }
  await ended;
  throw new Error(`The server did not start. ${errors}`);
}
