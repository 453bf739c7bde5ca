import { join } from 'node:path';
import { vi } from 'vitest';
import { runProgram } from '@/lib/hosts/cli/run-program';

const COMMANDS = ['run', 'count', 'digest', 'inspect', 'window', 'replay', 'trace', 'report', 'sessions'];
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Starting a process would take longer than most of these do. A test of signals or pipes calls `start` instead. */
export const needsNoProcess = (args: string[]) => COMMANDS.includes(args[0]) && !args.includes('-');

let last: Promise<unknown> = Promise.resolve();

/** One at a time, since each borrows this process's folder, output and status. */
export function runInProcess(folder: string, args: string[]) {
  const result = last.then(() => run(folder, args));
  last = result.catch(() => undefined);
  return result;
}

async function run(folder: string, args: string[]) {
  const printed = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => ((printed[name] += text), true)),
  );
  const home = process.cwd();
  const handlers = SIGNALS.flatMap((name) => process.listeners(name));
  process.chdir(folder);
  try {
    await runProgram(join(folder, 'out'), args);
    return { ...printed, status: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    process.chdir(home);
    for (const spy of spies) spy.mockRestore();
    // A run leaves its handlers for the end of the process to remove.
    for (const name of SIGNALS) {
      for (const handler of process.listeners(name))
        if (!handlers.includes(handler)) process.off(name, handler);
    }
  }
}
