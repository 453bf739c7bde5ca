import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI } from '../../support/built-app';

const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

/** A whole run of the built command line, start-up included, and the system's figure for its peak memory. */
export async function measureCli(...args: string[]) {
  const start = performance.now();
  const command = ['--import', REPORT_PEAK, CLI, ...args, '--json'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command);
  const [, kibibytes] = /^peak (\d+)$/m.exec(stderr);
  return { ms: performance.now() - start, megabytes: +kibibytes * 0.001024, result: JSON.parse(stdout) };
}
