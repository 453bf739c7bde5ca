import { costOf, ratesAt } from '../../core/session/prices';
import type { PlacedBlock } from '../../core/session/thread';
import type { StepFigures } from '../step-figures';

export interface Carried {
  steps: number;
  costUsd: number;
}

/** Dollars for one token of a step's request: one that is new in it, and one that was there before. */
function ratesOf({ usage, price, step }: StepFigures): { fresh: number; kept: number } {
  if (!usage?.input) return { fresh: 0, kept: 0 };
  const { input, cacheRead = 0 } = usage;
  const cost = costOf({ ...usage, output: 0 }, price);
  const missed = Math.max(0, input - cacheRead);
  const missedCost = cost - (cacheRead * ratesAt(price, input).cacheRead) / 1e6;
  const fresh = missed > 0 ? missedCost / missed : cost / input;
  const added = Math.min(missed, step.tokens - step.unchangedTokens);
  return { fresh, kept: added < input ? (cost - added * fresh) / (input - added) : fresh };
}

/** With each step's rates, the sum of `kept` up to it. A growing thread keeps the figures of its earlier steps. */
const known = new WeakMap<StepFigures, { fresh: number; keptSoFar: number }>();

/** Returns a function that gives the share of a thread's input cost that some of its blocks account for. */
export function carryingCost(figures: readonly StepFigures[]): (blocks: readonly PlacedBlock[]) => Carried {
  const at = (step: number): { fresh: number; keptSoFar: number } => known.get(figures[step - 1])!;
  for (let done = figures.findLastIndex((each) => known.has(each)) + 1; done < figures.length; done++) {
    const { fresh, kept } = ratesOf(figures[done]);
    known.set(figures[done], { fresh, keptSoFar: (done > 0 ? at(done).keptSoFar : 0) + kept });
  }
  return (blocks) => {
    const carried = { steps: 0, costUsd: 0 };
    for (const { block, from, until } of blocks) {
      const last = Math.min(until - 1, figures.length);
      if (last < from) continue;
      carried.steps += last - from + 1;
      carried.costUsd += block.tokens * (at(from).fresh + at(last).keptSoFar - at(from).keptSoFar);
    }
    return carried;
  };
}
