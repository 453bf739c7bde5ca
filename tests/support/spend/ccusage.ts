import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { installIn } from '../../../scripts/support/installed-copy.js';

export const CCUSAGE_VERSION = '20.0.24';

/** Installs it in a new folder, and returns the arguments with which Node runs it offline. */
export function installCcusage(folder: string) {
  installIn(folder, `ccusage@${CCUSAGE_VERSION}`);
  return [join(folder, 'node_modules', 'ccusage', 'src', 'cli.js'), 'daily', '--json', '--offline'];
}

/** Nothing of the user's own environment reaches either program. */
export const environmentOf = (home: string) => ({
  HOME: home,
  PATH: dirname(process.execPath),
  TZ: 'America/Los_Angeles',
  SPILLWAY_HOME: join(home, 'spillway'),
});

export const jsonFrom = (args: string[], home: string) =>
  JSON.parse(execFileSync(process.execPath, args, { cwd: home, env: environmentOf(home), encoding: 'utf8' }));

/** One of its rows, or its totals, under our names. */
export const inOurTerms = (row: Record<string, number>) => ({
  inputTokens: row.inputTokens + row.cacheReadTokens + row.cacheCreationTokens,
  cachedTokens: row.cacheReadTokens,
  cacheWriteTokens: row.cacheCreationTokens,
  outputTokens: row.outputTokens,
  costUsd: row.totalCost,
});
