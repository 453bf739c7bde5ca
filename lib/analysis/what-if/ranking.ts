// Several policies' what-ifs side by side, for one session or for many.
import { formatPercent, formatUsd } from '../../core/text/format';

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
  /** The same, with only the rules that `spillway wrap` can run. */
  wrapLost: number;
  /** In how many sessions the window would have overflowed. */
  overflows: number;
}

/** A policy that overflows or loses what the agent needed comes after those that do not, however cheap it is. */
export const bestFirst = (a: PolicyOutcome, b: PolicyOutcome): number =>
  a.overflows - b.overflows || Math.sign(a.lost) - Math.sign(b.lost) || a.costUsd - b.costUsd;

/** "−12%", "+0.4%" or "0%". */
export function changeInCost({ recordedCostUsd }: PolicyOutcome, costUsd: number): string {
  const change = recordedCostUsd && costUsd / recordedCostUsd - 1;
  return Math.abs(change) < 0.0005 ? '0%' : (change < 0 ? '−' : '+') + formatPercent(Math.abs(change));
}

/** `outcomes` are best first. */
export function rankingVerdict([best]: readonly PolicyOutcome[]): string {
  if (best.overflows > 0 || best.lost > 0)
    return 'Each of these overflows, or loses a string that the agent used.';
  return best.savingUsd > best.recordedCostUsd * 0.005
    ? `${best.name} is the cheapest that loses nothing. It saves about ${formatUsd(best.savingUsd)}.`
    : 'None of these saves money without losing something.';
}
