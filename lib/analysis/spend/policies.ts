// The what-if, over many sessions.
import type { Contents } from '../../core/payload/contents';
import { pause } from '../../core/payload/pause';
import { PRESET_DATA } from '../../core/policy/preset-data';
import { windowPresetById } from '../../core/policy/window-policy';
import type { PriceTable } from '../../core/session/prices';
import type { Session } from '../../core/session/session';
import { messageOf } from '../../core/text/errors';
import { sumOf } from '../lists';
import { prepareWhatIf } from '../what-if/base';
import { outcomesOf } from '../what-if/outcomes';
import { bestFirst, type PolicyOutcome } from '../what-if/ranking';
import type { ReplayedPolicy } from '../what-if/replay';
import type { SessionSpend } from './spending';
import type { SessionSummary, Skipped } from './summary';

export interface PolicyRanking {
  /** Over all the sessions that were replayed, best first. */
  outcomes: PolicyOutcome[];
  /** What follows `--policy` for each policy, in the order in which they were given. */
  options: string[];
  /** By a summary's id, in that order too. */
  bySession: Record<string, PolicyOutcome[]>;
  /** The sessions that could not be replayed. */
  failed: Skipped[];
  /** It was stopped, and covers only the costliest sessions. */
  isCancelled: boolean;
}

interface RankingOptions {
  prices?: PriceTable;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

const COSTS = ['recordedCostUsd', 'costUsd', 'hopefulCostUsd', 'savingUsd', 'wrapCostUsd'] as const;
const COUNTS = ['sessions', 'lost', 'wrapLost', 'overflows'] as const;

/** A session is replayed whole, but another may have claimed some of its calls, or they may be outside the dates. */
function countedPart(outcome: PolicyOutcome, { summary, inputTokens }: SessionSpend): PolicyOutcome {
  const whole = sumOf(summary.threads, ({ calls }) => sumOf(calls, ({ input }) => input));
  const part = { ...outcome };
  for (const cost of COSTS) part[cost] *= whole > 0 ? inputTokens / whole : 1;
  return part;
}

function sumOfOutcomes(outcomes: readonly PolicyOutcome[]): PolicyOutcome {
  const total = { ...outcomes[0] };
  for (const figure of [...COSTS, ...COUNTS]) total[figure] = sumOf(outcomes, (each) => each[figure]);
  return total;
}

/** An edited preset keeps its id, so the rules are compared too. */
const optionFor = ({ id, rules }: ReplayedPolicy): string =>
  PRESET_DATA.some((preset) => preset.id === id) &&
  JSON.stringify(windowPresetById(id).rules) === JSON.stringify(rules)
    ? id
    : 'YOUR-POLICY.json';

/** It holds one session's text at a time. When `signal` is aborted, it returns what it has. */
export async function rankPolicies(
  sessions: readonly SessionSpend[],
  load: (summary: SessionSummary) => Promise<{ session: Session; contents: Contents }>,
  policies: readonly ReplayedPolicy[],
  { prices, signal, onProgress }: RankingOptions = {},
): Promise<PolicyRanking> {
  const queue = sessions.filter(({ modelCalls }) => modelCalls > 0).sort((a, b) => b.costUsd - a.costUsd);
  const done = new Map<string, PolicyOutcome[]>();
  const failed: Skipped[] = [];
  for (const [index, spent] of queue.entries()) {
    onProgress?.(index, queue.length);
    await pause();
    if (signal?.aborted) break;
    try {
      const { session, contents } = await load(spent.summary);
      const outcomes = await outcomesOf(
        await prepareWhatIf(session, contents, signal),
        policies,
        { prices },
        signal,
      );
      done.set(
        spent.summary.id,
        outcomes.map((outcome) => countedPart(outcome, spent)),
      );
    } catch (error) {
      if (signal?.aborted) break;
      failed.push({ path: spent.summary.id, reason: `It could not be replayed. ${messageOf(error)}` });
    }
  }
  const lists = [...done.values()];
  return {
    outcomes: (lists[0] ?? []).map((_, at) => sumOfOutcomes(lists.map((list) => list[at]))).sort(bestFirst),
    options: policies.map(optionFor),
    bySession: Object.fromEntries(done),
    failed,
    isCancelled: done.size + failed.length < queue.length,
  };
}
