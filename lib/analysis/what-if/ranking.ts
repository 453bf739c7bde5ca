// Several policies' what-ifs side by side, for one session or for many.
import { usableRules } from '../../core/policy/live-rules';
import { isOtherAgentsRun } from '../../core/session/other-agents';
import { costRangeOf } from './figures';
import { targetOf } from './apply';
import type { WhatIfBase } from './base';
import type { ReplayedPolicy, WhatIfSettings } from './replay';
import { quickWhatIf } from './what-if';

/** The presets that are ranked when the user names none. */
export const RANKED_PRESETS = ['live', 'spillway', 'truncate', 'masking', 'summarise', 'anthropic-editing'];

export interface PolicyOutcome {
  policy: string;
  name: string;
  sessions: number;
  /** The sessions as they were, priced by the same model of the cache as the what-if. */
  recordedCostUsd: number;
  /** The cautious estimate. */
  costUsd: number;
  hopefulCostUsd: number;
  /** `recordedCostUsd` less `costUsd`. */
  savingUsd: number;
  /** The cautious estimate with only the rules that `spillway wrap` can run on each session's agent and model. */
  wrapCostUsd: number;
  /** Exact strings that the agent used later, and that the policy puts out of reach. */
  lost: number;
  /** In how many sessions the window would have overflowed. */
  overflows: number;
}

/** A policy that overflows or loses what the agent needed comes after those that do not, however cheap it is. */
export const bestFirst = (a: PolicyOutcome, b: PolicyOutcome): number =>
  a.overflows - b.overflows || Math.sign(a.lost) - Math.sign(b.lost) || a.costUsd - b.costUsd;

export async function outcomeOf(
  base: WhatIfBase,
  settings: WhatIfSettings,
  signal?: AbortSignal,
): Promise<PolicyOutcome> {
  const { policy } = settings;
  const result = await quickWhatIf(base, settings, signal);
  const [hopefulCostUsd, costUsd] = costRangeOf(result);
  const usable = isOtherAgentsRun(base.session.start) && usableRules(policy, targetOf(base.session));
  const wrapped =
    usable && usable.refused.length > 0
      ? await quickWhatIf(base, { ...settings, policy: usable.policy }, signal)
      : result;
  return {
    policy: policy.id,
    name: policy.name,
    sessions: 1,
    recordedCostUsd: result.recorded.costUsd,
    costUsd,
    hopefulCostUsd,
    savingUsd: result.recorded.costUsd - costUsd,
    wrapCostUsd: costRangeOf(wrapped)[1],
    lost: result.facts.lost,
    overflows: Math.sign(result.overflows.length),
  };
}

/** One session's outcomes, in the order of `policies`. */
export async function outcomesOf(
  base: WhatIfBase,
  policies: readonly ReplayedPolicy[],
  settings: Omit<WhatIfSettings, 'policy'> = {},
  signal?: AbortSignal,
): Promise<PolicyOutcome[]> {
  const outcomes: PolicyOutcome[] = [];
  for (const policy of policies) outcomes.push(await outcomeOf(base, { ...settings, policy }, signal));
  return outcomes;
}
