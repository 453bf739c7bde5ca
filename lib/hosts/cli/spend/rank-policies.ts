import { rankPolicies, type PolicyRanking } from '../../../analysis/spend/policies';
import type { SessionSpend } from '../../../analysis/spend/spending';
import { RANKED_PRESETS } from '../../../analysis/what-if/ranking';
import type { PriceTable } from '../../../core/session/prices';
import { formatInteger, plural } from '../../../core/text/format';
import { loadSession } from '../../node/spend/load';
import { onInterrupt } from '../interrupt';
import { loadPolicy } from '../load-policy';
import { note, showProgress } from '../terminal';

type Ranker = (sessions: readonly SessionSpend[]) => Promise<PolicyRanking>;

/** Reads the policies now, so that a wrong name is refused before any session is read. */
export async function prepareRanking(names: string[] | true, prices?: PriceTable): Promise<Ranker> {
  const policies = await Promise.all([...new Set(names === true ? RANKED_PRESETS : names)].map(loadPolicy));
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
