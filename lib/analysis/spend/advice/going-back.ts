import { CAUTIOUS } from '../../what-if/habits';
import type { ResultCause, SessionSpend } from '../spending';

/**
 * What it saves to show only `shownTokens` of a result, if the agent goes back for more with this chance. It then reads
 * as the what-if's cautious agent does, and each of its calls sends the window again.
 */
export function savingFromHiding(
  { costs, modelCalls }: SessionSpend,
  { result: { tokens }, costUsd }: ResultCause['results'][number],
  shownTokens: number,
  chance: number,
): number {
  // One that always goes back is the one that learnt nothing from what it was shown, and it reads more.
  const read = chance < 1 ? CAUTIOUS.reads.afterPreview : CAUTIOUS.reads.blind;
  const kept = Math.min(tokens, shownTokens + chance * Math.min(tokens, read));
  const oneCall = (costs.cacheRead + costs.freshInput + costs.output) / modelCalls;
  return costUsd * (1 - kept / (tokens || 1)) - chance * CAUTIOUS.calls * oneCall;
}
