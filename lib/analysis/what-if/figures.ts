import { calibrated, calibrationOf } from '../../core/session/calibration';
import { MAIN_THREAD } from '../../core/session/defaults';
import type { Comparison, Totals } from '../../core/session/replay-origin';
import type { Session } from '../../core/session/session';
import { totalsOf } from '../../core/session/totals';
import { formatPercent, formatUsd } from '../../core/text/format';

const EARLIER_RELEASE =
  'An earlier release made this what-if. Its agent always knew what to fetch, so the saving is too high. Replay the original again.';

export interface WhatIfFigures extends Omit<Comparison, 'recordedSizes'> {
  /** The replay's totals, on the cautious estimate. */
  replayed: Totals;
  /** The main thread's first step that is over the budget. */
  overflowStep: number | null;
  /** By thread: the calibrated size of each step. */
  sizes: Record<string, { recorded: number[]; replayed: number[] }>;
}

/** How a session compares with its original, if it is a what-if. It needs nothing but the what-if's own log. */
export function figuresOf(session: Session): WhatIfFigures | undefined {
  const { origin } = session.start;
  if (origin.type !== 'replay' || !origin.comparison) return undefined;
  const { recordedSizes, ...comparison } = origin.comparison;
  const sizes = [...session.threads].map(([id, thread]) => {
    const calibration = calibrationOf(session, thread);
    const replayed = thread.steps.map(({ tokens }) => calibrated(tokens, calibration));
    return [id, { recorded: recordedSizes[id] ?? [], replayed }] as const;
  });
  return {
    ...comparison,
    ...(comparison.hopefulCostUsd === undefined && { notes: [EARLIER_RELEASE, ...comparison.notes] }),
    replayed: totalsOf(session),
    overflowStep: comparison.overflows.find(({ thread }) => thread === session.main.id)?.step ?? null,
    sizes: Object.fromEntries(sizes),
  };
}

/** The hopeful end of the estimate, and the cautious one. */
export function costRangeOf(figures: WhatIfFigures): [least: number, most: number] {
  const { costUsd } = figures.replayed;
  const other = figures.hopefulCostUsd ?? figures.wholeBlockCostUsd ?? costUsd;
  return [Math.min(costUsd, other), Math.max(costUsd, other)];
}

/**
 * The main thread's peak size, recorded and replayed. It is given only if there are other threads, whose larger
 * peaks could hide what the policy did.
 */
export function mainPeaks({ sizes }: WhatIfFigures): number[] | undefined {
  if (Object.keys(sizes).length === 1) return undefined;
  const { recorded, replayed } = sizes[MAIN_THREAD];
  return [recorded, replayed].map((steps) => steps.reduce((peak, size) => Math.max(peak, size), 0));
}

/** Why the original's cost beside a what-if is not the one on its own page, where the two differ. */
export function twoCostsSentence({
  recorded,
  reportedCostUsd,
  countedCostUsd,
}: WhatIfFigures): string | undefined {
  const [own, estimated] = [reportedCostUsd ?? countedCostUsd ?? recorded.costUsd, recorded.costUsd].map(
    formatUsd,
  );
  if (own === estimated) return undefined;
  const source = reportedCostUsd === null ? 'Spillway’s count' : 'its provider’s figures';
  return `The original cost ${own} by ${source}. Here it is ${estimated}, because it is estimated in the same way as the what-if, so that only the policy differs.`;
}

/** Why a what-if that sends less costs more, where the cache is the reason. */
export function cacheCaveat({ recorded, replayed }: WhatIfFigures): string | undefined {
  const missed = ({ inputTokens, cachedTokens }: Totals): number => inputTokens - cachedTokens;
  const fewer = 1 - replayed.inputTokens / recorded.inputTokens;
  return fewer >= 0.01 && replayed.costUsd > recorded.costUsd * 1.01 && missed(replayed) > missed(recorded)
    ? `It sends ${formatPercent(fewer)} fewer tokens, but its edits break the prompt cache.`
    : undefined;
}
