import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const readJson = (...path) => JSON.parse(readFileSync(join(ROOT, ...path), 'utf8'));

/** Progress goes to standard error, so that `npm start` prints only its URL on standard output. */
export const announce = (message) => console.error(`\n> ${message}`);
export const TO_STDERR = ['ignore', 2, 2];

export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

const ENV = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };

/** Runs a program in the project's folder, and says whether it succeeded. */
export function run(command, args, { env, ...options } = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd: ROOT,
    stdio: 'inherit',
    env: { ...ENV, ...env },
    ...options,
  });
  if (error) console.error(`${command}: ${error.message}`);
  return status === 0;
}

const PACKAGE_OF_TOOL = { tsc: 'typescript', playwright: '@playwright/test' };

function scriptOf(tool) {
  const folder = join('node_modules', PACKAGE_OF_TOOL[tool] ?? tool);
  const { bin } = readJson(folder, 'package.json');
  return join(folder, typeof bin === 'string' ? bin : bin[tool]);
}

/** Runs an installed package's command through Node itself, which needs no shell on any system. */
export const runTool = (tool, args, options) => run(process.execPath, [scriptOf(tool), ...args], options);

/**
 * Starts a script beside others. Its output is held back, so that theirs do not mix, and printed under its name when
 * it ends. Resolves to whether it succeeded.
 */
export function startScript(name, args) {
  const child = spawn(process.execPath, args, { cwd: ROOT, env: ENV, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (bytes) => output.push(bytes));
  return once(child, 'close').then(([status, signal]) => {
    announce(signal ? `${name}, ended by ${signal}` : name);
    process.stdout.write(Buffer.concat(output));
    return status === 0;
  });
}

export const startTool = (name, tool, args) => startScript(name, [scriptOf(tool), ...args]);
