import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const run = promisify(execFile);

/** A Python that has these packages. It is kept between runs, outside the project. */
export async function pythonWith(packages: string[]) {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const folder = join(cache, 'spillway-agents', packages.join('_'));
  const [python, stamp] = [join(folder, 'bin', 'python'), join(folder, 'installed')];
  if (!existsSync(stamp)) {
    await run('python3', ['-m', 'venv', folder]);
    await run(python, ['-m', 'pip', 'install', '--quiet', ...packages]);
    writeFileSync(stamp, '');
  }
  return python;
}
