import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI } from '../../support/built-app';
import { peakMegabytes, REPORT_PEAK } from '../../support/peak-memory';

/** A whole run of the built command line, start-up included, and the system's figure for its peak memory. */
export async function measureCli(...args: string[]) {
  const start = performance.now();
  const command = [REPORT_PEAK, CLI, ...args, '--json'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command);
  return { ms: performance.now() - start, megabytes: peakMegabytes(stderr), result: JSON.parse(stdout) };
}
