import { groupBy, sumOf } from '../../lists';
import type { PolicyRanking } from '../policies';
import type { SessionSpend } from '../spending';
import type { Advice } from './advice';
import { agentOf } from './agents';
import { fixedOverhead, unusedServers, unusedTools } from './fixed-overhead';
import { cacheExpiry, compactions } from './long-sessions';
import { noisyCommands } from './noisy-commands';
import { wrapForBestPolicy, wrapForLargeResults } from './wrap';

/** A saving below this share of the total is not worth the user's time. */
const SMALLEST_SHARE = 0.001;

/** What to change, the largest saving first. */
export function adviceFor(sessions: readonly SessionSpend[], ranking?: PolicyRanking): Advice[] {
  const byAgent = [...groupBy(sessions, ({ summary }) => summary.agent)].flatMap(([id, own]) => {
    const agent = agentOf(id);
    return [
      ...[fixedOverhead, unusedTools, unusedServers, cacheExpiry, compactions].flatMap((rule) =>
        rule(own, agent),
      ),
      ...(ranking ? wrapForBestPolicy(own, agent, ranking) : wrapForLargeResults(own, agent)),
    ];
  });
  const smallest = sumOf(sessions, ({ costUsd }) => costUsd) * SMALLEST_SHARE;
  return [...noisyCommands(sessions), ...byAgent]
    .filter(({ kind, savingUsd }) => savingUsd > (kind === 'unused-mcp-server' ? 0 : smallest))
    .sort((a, b) => b.savingUsd - a.savingUsd);
}
