import type { PlacedEdit } from '../core/session/thread';
import type { Basis } from '../core/session/totals';
import { formatCompact, formatTokens } from '../core/text/format';
import { basisOfStep, type StepFigures } from './step-figures';

/** The window's size on either side of an edit. */
export interface EditChange {
  before: number;
  after: number;
  basis: Basis;
}

/**
 * What an edit did to the window, for every view that shows it. `steps` are those of its thread.
 * A compaction is measured between the requests on either side, as the timeline's bars are, where a provider or a
 * what-if sized both and they show a drop. Any other edit is too small to tell from the step's growth, so it is counted.
 */
export function editChange(placed: PlacedEdit, steps: readonly StepFigures[]): EditChange {
  const next = steps.at(placed.step - 1);
  const basis = next && placed.edit.move === 'compact' ? basisOfStep(next) : 'counted';
  if (next && basis !== 'counted') {
    let index = placed.step - 2;
    while (index >= 0 && basisOfStep(steps[index]) !== basis) index--;
    if (index >= 0 && steps[index].size > next.size)
      return { before: steps[index].size, after: next.size, basis };
  }
  return { before: placed.tokensBefore, after: placed.tokensAfter, basis: 'counted' };
}

const sizes = ({ before, after }: Pick<EditChange, 'before' | 'after'>): string =>
  `${formatCompact(before)} → ${formatCompact(after)}`;

/** "150k → 46.7k tokens". */
export const formatChange: typeof sizes = (change) => `${sizes(change)} tokens`;

const SOURCES: Record<Basis, string> = {
  counted: 'Spillway’s count',
  reported: 'the provider’s count',
  estimated: 'estimated',
};

/** "150k → 46.7k tokens (the provider’s count)". */
export const describeChange = (change: EditChange): string =>
  `${formatChange(change)} (${SOURCES[change.basis]})`;

/** Why the blocks that an edit lists do not add up to its change, where they do not. */
export function countedChangeSentence(placed: PlacedEdit, change: EditChange): string | undefined {
  const counted = formatChange({ before: placed.tokensBefore, after: placed.tokensAfter });
  if (counted === formatChange(change)) return undefined;
  return `Those sizes are of the whole request. The text that the transcript shows went from ${formatCompact(placed.tokensBefore)} to ${formatTokens(placed.tokensAfter)}, by Spillway’s count.`;
}
