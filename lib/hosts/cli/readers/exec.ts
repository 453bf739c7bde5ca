import spawn from 'cross-spawn';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { isatty } from 'node:tty';
import type { WindowPolicy } from '../../../core/policy/window-policy';
import { textLabel } from '../../../core/session/labels';
import { messageOf } from '../../../core/text/errors';
import { codeOf } from '../../../storage/node/system-errors';
import { cannotStart } from './cannot-start';
import { HeldOutput, writeTo } from './held-output';
import { loadWindowPolicy, notice, openOffloader } from './open-offloader';
import { outputPipes } from './output-pipes';
import { hasCommand, shellLine, spellReader } from './shell-wording';

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
/** A terminal sends these to the command itself. */
const FROM_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
/** We end by the same signal as the command, unless Node would dump its own core or ignore it. */
const REPEATED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];
/** After a signal, how long what the command started may go on writing. */
const GRACE_MS = 500;
/** The statuses that a shell gives. */
const [CANNOT_RUN, NOT_FOUND] = [126, 127];

type Ending = [status: number | null, signal: NodeJS.Signals | null];

export async function exec(words: string[], policyName: string): Promise<void> {
  const policy = await loadWindowPolicy(policyName);
  const output = new HeldOutput();
  const [status, signal] = await run(words, output);
  process.exitCode = signal ? 128 + constants.signals[signal] : status!;

  const pointer = output.isReleased ? undefined : await pointerFor(output, words, policy, status !== 0);
  await (pointer === undefined ? output.release() : writeTo(process.stdout, `${pointer}\n`));
  await output.spool.close();
  if (signal && REPEATED.includes(signal)) process.kill(process.pid, signal);
}

async function run([program, ...args]: string[], output: HeldOutput): Promise<Ending> {
  const pipes = outputPipes();
  const [out = 'pipe', error = out] = pipes?.map(({ writeEnd }) => writeEnd) ?? [];
  let child: ChildProcess;
  // We listen before the command starts, or a signal in between would end us and leave it running.
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    child = spawn(program, args, { stdio: ['inherit', out, error] });
    await once(child, 'spawn');
  } catch (cause) {
    for (const signal of FORWARDED) process.off(signal, forward);
    notice(cannotStart(program, cause).message);
    return [codeOf(cause) === 'ENOENT' ? NOT_FOUND : CANNOT_RUN, null];
  } finally {
    for (const { writeEnd } of pipes ?? []) closeSync(writeEnd);
  }

  const streams = pipes?.map(({ readEnd }) => readEnd) ?? [child.stdout!, child.stderr!];
  const exited = once(child, 'exit') as Promise<Ending>;
  async function stopWaiting(): Promise<void> {
    await exited;
    await delay(GRACE_MS, undefined, { ref: false });
    for (const stream of streams) stream.destroy();
  }
  function forward(signal: NodeJS.Signals): void {
    if (!(isatty(0) && FROM_KEYBOARD.includes(signal))) child.kill(signal);
    void stopWaiting();
  }
  await Promise.all(
    streams.map((stream, index) => output.collect(stream, index ? process.stderr : process.stdout)),
  );
  const ending = await exited;
  for (const signal of FORWARDED) process.off(signal, forward);
  return ending;
}

async function pointerFor(
  { spool }: HeldOutput,
  words: string[],
  named: WindowPolicy,
  failed: boolean,
): Promise<string | undefined> {
  const command = shellLine(words);
  const policy = { ...named, readers: named.readers.filter(hasCommand) };
  const offloader = await openOffloader('exec', { policy, title: textLabel(command), spellReader }).catch(
    (error: unknown) => notice(`The output is printed whole, since it cannot be stored. ${messageOf(error)}`),
  );
  if (!offloader) return undefined;
  const pointer = await offloader.standInFor(spool, { tool: 'exec', arguments: { command }, failed });
  await offloader.close();
  return pointer;
}
