import { existsSync, statSync } from 'node:fs';
import type { Policy } from '../../../agent/policy';
import { rankPolicies, type PolicyRanking } from '../../../analysis/spend/policies';
import type { SessionSpend } from '../../../analysis/spend/spending';
import { RANKED_PRESETS } from '../../../analysis/what-if/ranking';
import type { PriceTable } from '../../../core/session/prices';
import { formatInteger, plural } from '../../../core/text/format';
import { loadSession } from '../../node/spend/load';
import { scan } from '../../node/spend/scan';
import { onInterrupt } from '../interrupt';
import { loadPolicy } from '../load-policy';
import { note, showProgress } from '../terminal';

type Ranker = (sessions: readonly SessionSpend[]) => Promise<PolicyRanking>;

const holdsSessions = async (name: string): Promise<boolean> =>
  (existsSync(name) && statSync(name).isDirectory()) ||
  scan([name]).then(
    ({ summaries }) => summaries.length > 0,
    () => false,
  );

/**
 * Reads the policies now, so that a wrong name is refused at once. `--policy` takes every word after it, so those that
 * name sessions are given back as `paths`.
 */
export async function prepareRanking(
  words: string[] | true,
  prices?: PriceTable,
): Promise<{ rank: Ranker; paths: string[] }> {
  const [policies, paths]: [Policy[], string[]] = [[], []];
  for (const word of new Set(words === true ? [] : words)) {
    try {
      policies.push(await loadPolicy(word));
    } catch (error) {
      if (!(await holdsSessions(word))) throw error;
      paths.push(word);
    }
  }
  if (policies.length === 0) policies.push(...(await Promise.all(RANKED_PRESETS.map(loadPolicy))));
  return { rank: rankerFor(policies, prices), paths };
}

function rankerFor(policies: readonly Policy[], prices?: PriceTable): Ranker {
  return async (sessions) => {
    const interrupt = onInterrupt();
    const { signal } = interrupt;
    const ranking = await rankPolicies(sessions, (summary) => loadSession(summary, signal), policies, {
      prices,
      signal,
      onProgress: (done, total) =>
        showProgress(
          `Replaying session ${formatInteger(done + 1)} of ${formatInteger(total)}. Ctrl-C stops.`,
        ),
    });
    if (ranking.isCancelled) {
      const replayed = plural(ranking.outcomes[0]?.sessions ?? 0, 'session');
      note(`spillway: Stopped. The ranking covers ${replayed}, taken costliest first.`);
      process.exitCode = interrupt.status;
    }
    return ranking;
  };
}
