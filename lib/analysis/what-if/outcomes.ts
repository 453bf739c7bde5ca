import { usableRules } from '../../core/policy/live-rules';
import { isOtherAgentsRun } from '../../core/session/other-agents';
import { costRangeOf } from './figures';
import { targetOf } from './apply';
import type { WhatIfBase } from './base';
import type { PolicyOutcome } from './ranking';
import type { ReplayedPolicy, WhatIfSettings } from './replay';
import { quickWhatIf } from './what-if';

async function outcomeOf(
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
    wrapLost: wrapped.facts.lost,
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
