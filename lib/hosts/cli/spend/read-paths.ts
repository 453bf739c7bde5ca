import { existsSync, statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Summaries } from '../../../analysis/spend/summary';
import { formatPercent } from '../../../core/text/format';
import { scan } from '../../node/spend/scan';
import { STANDARD_STREAM } from '../input';
import { showProgress } from '../terminal';

const onProgress = (share: number): void => showProgress(`Reading: ${formatPercent(share)}`);

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

const isStream = (path: string): boolean =>
  path === STANDARD_STREAM || (existsSync(path) && !isFile(path) && !statSync(path).isDirectory());

/** A transcript that is named brings its sub-agents' files, as it does to every other command. */
async function scanWithCompanions(paths: string[]): Promise<Summaries> {
  const named = paths.filter(isFile);
  if (named.length === 0) return scan(paths, { onProgress });
  const { claudeCompanions, codexCompanions } = await import('../transcripts/companion-files');
  const { sidecarsOf } = await import('../transcripts/sidecar-files');
  const companions = await codexCompanions(named.map((path) => ({ name: path, path })));
  const siblingIds = new Map<string, string>();
  for (const path of named)
    companions.push(...(await claudeCompanions(path, siblingIds)), ...(await sidecarsOf(path)));
  const pathsOf = (isContext: boolean): string[] =>
    companions.filter((file) => !!file.isContext === isContext).map(({ path }) => path);
  return scan([...paths, ...pathsOf(false)], { onProgress, context: pathsOf(true) });
}

async function readStreams(paths: string[]): Promise<Summaries> {
  const { readFiles } = await import('../transcripts/transcript-files');
  const { summariseFiles } = await import('../../../spend/summarise-files');
  return summariseFiles(
    await readFiles(paths.map((path) => ({ name: path === STANDARD_STREAM ? 'stdin' : path, path }))),
  );
}

/** With no paths, it reads the agents' usual folders and the store. */
export async function readPaths(paths: string[]): Promise<Summaries> {
  // The threads keep every core busy for a few seconds, so V8's own threads, which compile and collect garbage beside
  // them, take more time than they save. A young heap that grows at once copies the summaries less.
  setFlagsFromString(
    '--max-inlined-bytecode-size-cumulative=0 --no-parallel-scavenge --semi-space-growth-factor=16',
  );
  const streams = paths.filter(isStream);
  if (streams.length === 0) return scanWithCompanions(paths);
  const others = paths.filter((path) => !streams.includes(path));
  const found = [
    await readStreams(streams),
    ...(others.length > 0 ? [await scanWithCompanions(others)] : []),
  ];
  return {
    summaries: found.flatMap((each) => each.summaries),
    skipped: found.flatMap((each) => each.skipped),
  };
}
